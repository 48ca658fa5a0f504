"""The discord.py adapter: context, dispatch, components, sending, rate limiting and backfill."""
