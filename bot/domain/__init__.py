"""Models and rules. Pure: no SQL and no Discord."""
