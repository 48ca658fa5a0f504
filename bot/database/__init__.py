"""The SQLite file: connections, migrations, backups and repositories."""
