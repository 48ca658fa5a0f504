"""Register and run the handlers of commands and actions.

A handler returns its reply, or None if it has already sent one or has none.
Text options are keyword-only, so that a message passes all its text to the first one, unparsed.
"""

import asyncio
import functools
import inspect
import logging
from collections.abc import Callable, Coroutine, Sequence
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple, get_args

from discord.ext import commands

from bot.client.base_bot import BaseBot
from bot.client.context import Context
from bot.client.rate_limit import Admission
from bot.client.sending import defer_after_delay, respond
from bot.errors import StorageError, UserError
from bot.parsers.message.sheets import InvalidSheetError
from bot.presenters import failures
from bot.presenters.actions import Action
from bot.presenters.formatting import current_night
from bot.presenters.reply import Reply
from bot.services import names

log = logging.getLogger(__name__)

type Handler = Callable[..., Coroutine[Any, Any, Reply | None]]

_RESTARTING = Reply(["**I am restarting.** Send that again in a minute."], is_private=True)


class CommandSpec(NamedTuple):
    handler: Handler
    aliases: Sequence[str]
    required: Sequence[str]
    is_replayed: bool = False


COMMANDS: dict[str, CommandSpec] = {}
ACTION_HANDLERS: dict[type[Action], Handler] = {}


def register_command[H: Handler](
    name: str, *aliases: str, required: Sequence[str] = (), is_replayed: bool = False
) -> Callable[[H], H]:
    """Expose a handler as `!name`, `/name` and `@Pinfall name`. Discord shows its docstring as the description.

    `required` names the slash command's mandatory options, since Discord drops text meant for an optional one.
    `is_replayed` marks a command that changes data, so backfill runs it if it was sent while the bot was offline.
    """

    def register_handler(handler: H) -> H:
        COMMANDS[name] = CommandSpec(handler, aliases, required, is_replayed)
        return handler

    return register_handler


def register_action[H: Handler](handler: H) -> H:
    """Call a handler for the components whose action has the type of its `action` parameter."""
    ACTION_HANDLERS[handler.__annotations__["action"]] = handler
    return handler


def install_command(bot: BaseBot, name: str, spec: CommandSpec) -> None:
    bot.add_command(commands.Command(_build_callback(spec.handler), name=name, aliases=list(spec.aliases)))
    # A hybrid command's slash half passes the same Context as a message does.
    hybrid = commands.HybridCommand[Any, ..., None](_build_callback(spec.handler, spec.required), name=name)
    assert hybrid.app_command
    bot.tree.add_command(hybrid.app_command)


async def run_handler(ctx: Context, handler: Handler, *args: Any, **options: Any) -> None:
    """Apply the rate limit, defer a slow interaction, and turn any exception into a reply."""
    admission = Admission.ALLOW if ctx.is_backfilled else ctx.bot.rate_limiter.admit_command(ctx.author.id)
    if admission is Admission.IGNORE or ctx.bot.is_stopping:
        return
    current_night.set(ctx.night)
    defer_task = asyncio.create_task(defer_after_delay(ctx, ctx.interaction)) if ctx.interaction else None
    ctx.bot.track_command_task(asyncio.current_task())
    try:
        # One command per user at a time, so that nobody can fill the shared queues. Backfill is already sequential.
        async with nullcontext() if ctx.is_backfilled else ctx.bot.get_lock(ctx.author.id):
            reply = failures.RATE_LIMITED if admission is Admission.WARN else await _invoke(ctx, handler, args, options)
            if reply:
                await respond(ctx, reply)
    except asyncio.CancelledError:
        if ctx.interaction:  # backfill can replay a message, but not an interaction
            await respond(ctx, _RESTARTING)
        raise
    except Exception:
        log.exception("%s failed", handler.__name__)
        await respond(ctx, failures.INTERNAL_ERROR)
    finally:
        if defer_task:
            defer_task.cancel()


async def _invoke(ctx: Context, handler: Handler, args: tuple[Any, ...], options: dict[str, Any]) -> Reply | None:
    try:
        await ctx.resolve_channel()
        await _refresh_member_name(ctx)
        if ctx.replied_to_id and not ctx.interaction:
            with suppress(StorageError):
                await ctx.database.flush_deferred()  # the ID of the message replied to may be among them
        return await handler(ctx, *args, **options)
    except (UserError, InvalidSheetError, StorageError) as error:
        if isinstance(error, StorageError):
            log.error("The database failed: %s", error)
            if ctx.is_backfilled:  # left unanswered, so that backfill retries it
                ctx.storage_error = error
                return None
        return failures.present_error(error, ctx.display_prefix)


async def _refresh_member_name(ctx: Context) -> None:
    """`score` stores the name in its own transaction, and a backfilled message carries no nickname."""
    if ctx.is_backfilled or (ctx.command and ctx.command.name == "score"):
        return
    with suppress(StorageError):  # a query must still be answered while the database cannot be written
        if bowler := await ctx.database.read(names.find_renamed_member, ctx.board_id, ctx.actor):
            await ctx.database.write(names.rename_bowler, bowler, ctx.actor.name)


def _build_callback(handler: Handler, required: Sequence[str] = ()) -> Callable[..., Coroutine[Any, Any, None]]:
    @functools.wraps(handler)
    async def callback(ctx: Context, *args: Any, **options: Any) -> None:
        await run_handler(ctx, handler, *args, **options)

    signature = inspect.signature(handler)
    parameters = [_convert_parameter(parameter, name in required) for name, parameter in signature.parameters.items()]
    callback.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return callback


def _convert_parameter(parameter: inspect.Parameter, is_required: bool) -> commands.Parameter:
    if not is_required:
        return commands.Parameter(parameter.name, parameter.kind, parameter.default, parameter.annotation)
    non_optional_type, *_ = get_args(parameter.annotation) or [parameter.annotation]
    return commands.Parameter(parameter.name, parameter.kind, annotation=non_optional_type)
