"""Retry Discord requests that fail transiently. discord.py does not retry a 503 or a dropped connection."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

import aiohttp
import discord

log = logging.getLogger(__name__)

NETWORK_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
_INITIAL_DELAY_SECONDS = 0.25  # an interaction must be answered within 3 seconds
_MAX_DELAY_SECONDS = 15


def is_transient(error: Exception) -> bool:
    if isinstance(error, discord.HTTPException):
        return error.status >= 500 or error.status == 429
    return isinstance(error, NETWORK_ERRORS)


async def retry_request[R](request: Callable[[], Awaitable[R]], timeout_seconds: float) -> R:
    """Repeat `request` with exponential back-off. It must be idempotent. Raises its last or first permanent error."""
    deadline, delay = time.monotonic() + timeout_seconds, _INITIAL_DELAY_SECONDS
    while True:
        try:
            return await request()
        except NETWORK_ERRORS as error:
            if not is_transient(error) or time.monotonic() + delay > deadline:
                raise
            log.warning("A request to Discord failed (%s); retrying in %g s", error, delay)
        await asyncio.sleep(delay)
        delay = min(2 * delay, _MAX_DELAY_SECONDS)
