"""`!score` in reply to a typed message."""

from bot.client.context import Context, is_user_message
from bot.commands.bowler_arguments import resolve_mention
from bot.commands.score_arguments import parse_scores
from bot.domain.identifiers import UserId
from bot.domain.interpretations import Doubt, DoubtKind, ParseResult
from bot.domain.nights import get_night
from bot.domain.people import Person


async def parse_typed_post(ctx: Context, text: str, tonight: str) -> ParseResult:
    """If `text` has no scores, preview those of the replied-to message, relative to its author and its night."""
    parsed, message = await parse_scores(ctx, text, tonight), ctx.replied_message
    if parsed.entries or parsed.intent.kind.is_correction or not (message and is_user_message(message)):
        return parsed
    author = await resolve_mention(ctx, Person("", UserId(message.author.id)))  # `message` lacks the nickname
    message_ctx = await ctx.bot.get_context(message, cls=Context)
    message_text = message_ctx.get_argument_text() if message_ctx.command else message.content
    night = get_night(message.created_at, ctx.bot.timezone)
    parsed = await parse_scores(ctx, f"{message_text} {text}".strip(), night, author)
    options = [
        option._replace(
            entries=[entry._replace(is_dated=entry.is_dated or night != tonight) for entry in option.entries]
        )
        for option in parsed.interpretations
    ]
    return ParseResult(options, [Doubt(DoubtKind.REPLIED_MESSAGE, author.name), *parsed.doubts], parsed.intent)
