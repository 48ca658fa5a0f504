"""SQL in, typed rows out. No policy, and no transaction control."""
