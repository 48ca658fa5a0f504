"""What people send -> entries."""
