"""The bot's process: start-up, reconnection and shutdown."""

import asyncio
import gc
import logging
import signal
import time
from contextlib import closing, suppress

import discord
from discord.backoff import ExponentialBackoff

from bot import workers
from bot.client.retry import NETWORK_ERRORS
from bot.commands.router import PinfallBot
from bot.config import Settings
from bot.database import backup
from bot.database.connection import Database
from bot.database.repositories.games import count_all_games
from bot.errors import CorruptDatabaseError, HostError
from bot.hosts import require_persistent_disk
from bot.maintenance import Maintenance
from bot.parsers import photo
from bot.presenters.formatting import format_count
from bot.services.erasure import rebuild_if_needed
from bot.services.upgrade import open_database

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)
RESUME_TIMEOUT_SECONDS = 30
MIN_SESSION_SECONDS = 87  # keeps new sessions under Discord's 1,000 logins a day
_DRAIN_TIMEOUT_SECONDS = 3
_MAX_BACKOFF_SECONDS = 300
_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_TOKEN_REJECTED = "Discord rejected DISCORD_TOKEN; reset it in the developer portal under Bot, and use the new one."
_FATAL_CLOSE_CODES = {
    4010: "an invalid shard; upgrade Pinfall",
    4011: "the bot is in too many servers for one connection; switch off Public Bot, and remove it from some",
    4012: "its API version is retired; upgrade Pinfall",
    4013: "invalid intents; upgrade Pinfall",
}
_INTENT_DISABLED = (
    "Message Content is off, so only slash commands and mentions work. For %sscore, switch on "
    "Bot > Message Content Intent at https://discord.com/developers/applications and restart."
)


def run_bot(settings: Settings) -> None:
    if not settings.token:
        raise HostError("DISCORD_TOKEN is not set; copy .env.example to .env and put your bot's token in it.")
    if not (settings.token.isascii() and settings.token.isprintable()):
        raise HostError("DISCORD_TOKEN has characters that no token has; paste it again.")
    require_persistent_disk(settings.database_path)
    _configure_logging(settings.log_level)
    with closing(_open_database(settings)) as database:
        with suppress(OSError):  # the next backup reports an unusable directory
            backup.delete_partial_copies(settings.database_path, settings.backup_directory)
        asyncio.run(_run_sessions(settings, database))


def _open_database(settings: Settings) -> Database:
    path = settings.database_path
    backup_path = backup.find_newest_backup(path, settings.backup_directory)
    if backup_path and not (path.exists() and path.stat().st_size):  # a new database would rotate the backups out
        advice = f"move any -wal file away and copy {backup_path} into its place, or move the backups away"
        raise HostError(f"The database {path} is missing or empty; {advice} to start afresh.")
    try:
        return open_database(path, settings.backup_directory)
    except CorruptDatabaseError as error:
        raise HostError(f"{error} The newest is {backup_path}." if backup_path else str(error)) from None


async def _run_sessions(settings: Settings, database: Database) -> None:
    log.info("Database: %s, with %s", database.path, format_count(await database.read(count_all_games), "game"))
    log.info("Time zone: %s", settings.timezone or f"the host's, {time.strftime('%Z')}; TIMEZONE sets another")
    if not photo.is_installed():
        log.info('Photos are off: their libraries are not installed. To add them, run pip install ".[photo]".')
    await rebuild_if_needed(database)
    gc.freeze()  # objects created during start-up are permanent, so collections can skip them
    maintenance = Maintenance(settings, database)
    maintenance.start()
    stop = _install_signal_handlers()
    backoff, reads_messages = ExponentialBackoff(), True
    while not stop.done():
        try:
            bot = PinfallBot(database, settings.prefix, settings.timezone, reads_messages=reads_messages)
            await _run_session(stop, bot, settings.token)
        except discord.PrivilegedIntentsRequired:
            log.warning(_INTENT_DISABLED, settings.prefix)
            reads_messages = False
        except (*NETWORK_ERRORS, discord.GatewayNotFound, discord.ConnectionClosed) as error:
            delay = min(1 + backoff.delay(), _MAX_BACKOFF_SECONDS)
            log.warning("Discord is unreachable (%s); trying again in %.0f s", error, delay)
            await asyncio.wait([stop], timeout=delay)
    maintenance.stop()
    for worker in workers.ALL_WORKERS:
        worker.kill_process()
    log.info("Stopped")


async def _run_session(stop: asyncio.Future[None], bot: PinfallBot, token: str) -> None:
    """Return on a stop signal or a stalled reconnect. Raises any error that ends the connection."""
    session = asyncio.create_task(_connect_bot(bot, token))
    watchdog = asyncio.create_task(_wait_for_stalled_reconnect(bot))
    try:
        await asyncio.wait([session, stop, watchdog], return_when=asyncio.FIRST_COMPLETED)
        watchdog.cancel()
        await bot.drain_commands(_DRAIN_TIMEOUT_SECONDS)
        await bot.checkpoint.save()
        session.cancel()
        with suppress(asyncio.CancelledError):
            await session
    finally:
        with suppress(TimeoutError):  # a dead gateway never acknowledges the close frame
            await asyncio.wait_for(bot.close(), 1)
        await bot.http.close()


async def _wait_for_stalled_reconnect(bot: PinfallBot) -> None:
    """discord.py retries a failing resume URL forever, where a new session would succeed."""
    earliest_restart = time.monotonic() + MIN_SESSION_SECONDS
    while True:
        await bot.wait_for("disconnect")
        reconnects = [asyncio.ensure_future(bot.wait_for(event)) for event in ("connect", "resumed")]
        try:
            timeout_seconds = max(RESUME_TIMEOUT_SECONDS, earliest_restart - time.monotonic())
            done, _ = await asyncio.wait(reconnects, timeout=timeout_seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for future in reconnects:
                future.cancel()
        if not done:
            log.warning("The gateway session could not be resumed; starting a new one")
            return


async def _connect_bot(bot: PinfallBot, token: str) -> None:
    try:
        await bot.login(token)
        flags = bot.application_flags
        # Checking before connecting saves one of the day's limited gateway logins.
        if bot.intents.message_content and not (flags.gateway_message_content or flags.gateway_message_content_limited):
            raise discord.PrivilegedIntentsRequired(None)
        log.info("Invite link: %s", discord.utils.oauth_url(bot.application_id or 0, permissions=PERMISSIONS))
        await bot.connect()
    except discord.LoginFailure:
        raise HostError(_TOKEN_REJECTED) from None
    except discord.ConnectionClosed as error:
        if error.code == 4004:
            raise HostError(_TOKEN_REJECTED) from None
        if error.code in _FATAL_CLOSE_CODES:
            raise HostError(
                f"Discord refused the connection ({error.code}): {_FATAL_CLOSE_CODES[error.code]}."
            ) from None
        raise
    except AttributeError:
        if bot.ws is None:  # discord.py tries to resume a session that it never had
            raise discord.GatewayNotFound from None
        raise


def _install_signal_handlers() -> asyncio.Future[None]:
    loop = asyncio.get_running_loop()
    stop = loop.create_future()

    def handle_signal(*_: object) -> None:
        for signal_number in _SIGNALS:
            signal.signal(signal_number, signal.SIG_IGN)  # hosts may send it again
        loop.call_soon_threadsafe(stop.set_result, None)

    for signal_number in _SIGNALS:
        signal.signal(signal_number, handle_signal)
    return stop


def _configure_logging(level: int) -> None:
    logging.basicConfig(level=max(level, logging.INFO), format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # DEBUG is for our own loggers only: discord.py's would log every message and interaction token.
    logging.getLogger("bot").setLevel(level)
    logging.getLogger("discord.client").addFilter(_strip_reconnect_traceback)


def _strip_reconnect_traceback(record: logging.LogRecord) -> bool:
    if str(record.msg).startswith("Attempting a reconnect"):
        record.exc_info = None
    return True
