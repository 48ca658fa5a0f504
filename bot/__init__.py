"""Pinfall, the Discord bot. docs/architecture.md follows a message through it."""
