"""Use cases. Each takes a connection, and runs in one transaction through `Database.read` or `Database.write`."""
