"""Replies to excluding or restoring a post."""

from collections import Counter
from collections.abc import Sequence

from bot.domain.games import GameState
from bot.domain.post_view import StateChange
from bot.domain.posts import PostKind
from bot.domain.results import UndoOffer, UndoResult
from bot.presenters.actions import ReverseUndo, SetImportCounted, UndoPost
from bot.presenters.formatting import format_count, format_date, format_games
from bot.presenters.reply import Choice, Reply


def present_undo(result: UndoResult, tonight: str) -> Reply:
    if result.post.kind is PostKind.FIX:
        return _present_fix_undo(result)
    return _present_post_undo(result, tonight)


def _present_post_undo(result: UndoResult, tonight: str) -> Reply:
    own_post_ids = {result.post.id, *result.own_post_ids}
    own_changes = [change for change in result.state_changes if change.post_id in own_post_ids]
    other_changes = [change for change in result.state_changes if change.post_id not in own_post_ids]
    revised_changes = [change for change in other_changes if change.post_id in result.revised_post_ids]
    if result.post.kind is PostKind.IMPORT:  # it may have replaced a game with the same total on another night
        other_changes = [change for change in other_changes if change.post_id not in result.revised_post_ids]
    # A game whose duplicate changes state in the opposite direction leaves the board unchanged.
    own_games = _count_changes(own_changes, result.is_counted)
    swapped_games = own_games & _count_changes(other_changes, not result.is_counted)
    changed_games = list((own_games - swapped_games).elements())
    if result.post.kind is PostKind.IMPORT:
        subject = f"the import of {format_count(len(changed_games), 'game')}"
        label = "Undo the import" if result.is_counted else "Restore the import"
        button = Choice(label, SetImportCounted(result.post.id, is_counted=not result.is_counted))
    else:
        subject = format_games(changed_games)
        if result.night != tonight:
            subject += f", from {format_date(result.night)}"
        verb = "Don't count" if result.is_counted else "Count"
        pronoun = "them" if len(own_changes) > 1 else "it"
        action = ReverseUndo(result.post.id, result.decided_at, is_counted=not result.is_counted)
        button = Choice(f"{verb} {pronoun}", action)
    direction = "back on" if result.is_counted else "off"
    if changed_games:
        blocks = [f"**{direction.capitalize()} the board: {subject}.**"]
    else:
        blocks = [f"**Nothing came {direction} the board.**"]
    if swapped_games:
        blocks.append(
            f"Also in another post or import, so still counted once: {format_games(swapped_games.elements())}."
        )
    elif result.is_counted and not changed_games and not result.overruled_count:
        blocks.append("Those games are posted elsewhere too, and count once.")
    if revised_games := list((_count_changes(revised_changes, not result.is_counted) - swapped_games).elements()):
        blocks.append(f"{'This replaces' if result.is_counted else 'Counted again:'} {format_games(revised_games)}.")
    blocks.append(_describe_overruled_games(result))
    if result.replaced_games:
        replaced = format_games(result.replaced_games)
        blocks.append(f"Replaced earlier, and still off: {replaced}. The `history` command can count it again.")
    if swapped_games and not changed_games and not result.is_counted:
        return Reply(
            blocks,
            [button, Choice("Undo that one too", UndoPost(other_changes[0].post_id, result.decided_at))],
        )
    return Reply(blocks, [button])


def _present_fix_undo(result: UndoResult) -> Reply:
    if not (result.state_changes or result.revised_post_ids):
        return Reply(["**Those games have changed since,** so nothing changed."], is_private=True)
    counted, uncounted = _count_changes(result.state_changes, True), _count_changes(result.state_changes, False)
    blocks = ["**That fix applies again.**" if result.is_counted else "**That fix is undone.**"]
    for label, games in (("Back on the board", counted - uncounted), ("Off the board", uncounted - counted)):
        blocks.append(f"{label}: {format_games(games.elements())}." if games else "")
    blocks.append(_describe_overruled_games(result))
    action = ReverseUndo(result.post.id, result.decided_at, is_counted=not result.is_counted)
    return Reply(blocks, [Choice("Undo" if result.is_counted else "Redo", action)])


def present_undo_offer(offer: UndoOffer) -> Reply:
    kind = "import" if offer.post.kind is PostKind.IMPORT else "post"
    headline = f"**That {kind} has nothing on the board,** so nothing changed."
    if offer.was_duplicate:
        headline = "**That repeat is gone,** so nothing changed: the first post still counts."
    if offer.earlier_post is None:
        return Reply([headline])
    if offer.earlier_post.kind is PostKind.IMPORT:
        subject = f"the import of {format_count(len(offer.earlier_games), 'game')}"
    else:
        subject = format_games(offer.earlier_games)
    question = f"Go further back, and take off {subject}, posted on {format_date(offer.earlier_post.night)}?"
    return Reply([headline, question], [Choice("Take that off", UndoPost(offer.earlier_post.id, offer.offered_at))])


def describe_other_posts(changes: Sequence[StateChange]) -> list[str]:
    """Describe the state changes that a change to one post caused in other posts."""
    notes = []
    if counted_games := list(_count_changes(changes, is_counted=True).elements()):
        notes.append(f"Counted from another post: {format_games(counted_games)}.")
    uncounted_changes = [change for change in changes if not change.is_counted]
    if duplicates := [
        (change.name, change.total) for change in uncounted_changes if change.state is GameState.DUPLICATE
    ]:
        notes.append(f"Also in another post, and counted once: {format_games(duplicates)}.")
    if excluded_games := [
        (change.name, change.total) for change in uncounted_changes if change.state is not GameState.DUPLICATE
    ]:
        notes.append(f"No longer counted in another post: {format_games(excluded_games)}.")
    return notes


def _describe_overruled_games(result: UndoResult) -> str:
    if not result.overruled_count:
        return ""
    return f"Not yours to change, so left as it was: {format_count(result.overruled_count, 'game')}."


def _count_changes(changes: Sequence[StateChange], is_counted: bool) -> Counter[tuple[str, int]]:
    return Counter((change.name, change.total) for change in changes if change.is_counted == is_counted)
