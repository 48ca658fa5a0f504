"""Replies to a `!score` that recorded no games."""

from bot.domain.post_view import PostedGame, PostView
from bot.domain.posts import EDIT_WINDOW_HOURS, Post
from bot.errors import StorageError
from bot.presenters import notes
from bot.presenters.controls import build_controls, build_fix_button
from bot.presenters.failures import describe_storage_error
from bot.presenters.formatting import format_date
from bot.presenters.rendering import format_usage
from bot.presenters.reply import Reply
from bot.presenters.score import present_post


def present_examples(prefix: str) -> Reply:
    return Reply(
        [
            "**Type your score after the command,** or attach a photo of the screen. Any of these will do:",
            *(
                format_usage(f"score {arguments}", prefix)
                for arguments in ("142", "Me 142 Dave 120", "X -/ X 5- 8/ 9- X 81 1- 4/X")
            ),
        ]
    )


def present_correction_prompt(night: str) -> Reply:
    return Reply([f"**To correct {format_date(night)}, press Fix,** and change any score, name or date there."])


def present_unsaved(post: Post, games: list[PostedGame], error: StorageError) -> Reply:
    """Present the scores without board data, after a storage error."""
    reply = present_post(PostView(post, games))
    warning = f"**Not saved:** {describe_storage_error(error)}. Try again later."
    return Reply([reply.blocks[0], warning, *reply.blocks[1:]], file=reply.file)


def describe_nothing_recorded(can_edit: bool) -> str:
    return "Nothing was recorded. Edit your message to fix it." if can_edit else "Nothing was recorded."


def present_empty_post(reply: Reply, post: Post, night: str | None) -> Reply:
    return reply._replace(buttons=[*reply.buttons, build_fix_button(post, night)])


def present_rejected_edit(error_reply: Reply, view: PostView) -> Reply:
    """Extend `error_reply` with the post's recorded games, which the invalid edit did not change."""
    note = notes.describe_kept_games([game for game in view.games if game.id])
    return Reply([*error_reply.blocks, note], *build_controls(view, view.games))


def present_ignored_edit(post: Post, prefix: str) -> Reply:
    reason = "its games were recorded with Fix" if post.is_settled else f"{EDIT_WINDOW_HOURS} hours"
    cause = f"That edit came after {reason}, so it changed nothing."
    return Reply([f"**{cause}** `{prefix}fix` with the date corrects any night."])
