"""Stateful test that compares the bot with a reference model over random sequences of posts and corrections.

The model assumes that a bowler never bowls the same total twice, so (bowler, total) identifies a game.
"""

import asyncio
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import simcord
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from bot.database.repositories import games
from bot.domain.game_state import derive_states
from tests.support.bot_harness import BotHarness, get_controls, get_form_text
from tests.support.games import G137

FIXED_TOTALS = range(200, 300)  # each fix takes the next one
TOTALS = {"187": 187, "178": 178, "137": 137, G137: 137} | {str(total): total for total in FIXED_TOTALS}
score_strategy = st.sampled_from(["187", "178", "137", G137])
lineup_strategy = st.dictionaries(st.sampled_from(["Ann", "Dad", "Pop"]), score_strategy, min_size=1, max_size=2)
member_strategy = st.sampled_from(["ann", "bo"])
actor_strategy = st.sampled_from(["ann", "bo", "mod"])
index_strategy = st.integers(0, 20)


@dataclass
class ModelPost:
    poster: str
    lineup: dict
    message: object
    reply: object
    is_import: bool = False
    is_undone: bool = False
    possibly_excluded: set = field(default_factory=set)  # (name, total) pairs that may be excluded or withdrawn

    @property
    def games(self):
        return set() if self.is_undone else {(name, TOTALS[score]) for name, score in self.lineup.items()}


class CorrectionsMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.temporary_directory, self.loop = tempfile.TemporaryDirectory(), asyncio.new_event_loop()
        self.run_coroutine = self.loop.run_until_complete
        self.harness = BotHarness(Path(self.temporary_directory.name, "pinfall.db"))
        self.env = simcord.Env(self.harness.bot, settle_timeout=30)
        self.run_coroutine(self.env.start())
        self.run_coroutine(self.harness.populate_guild(self.env))
        self.posts, self.is_linked, self.is_ann_erased = [], False, False
        self.moderator_excluded, self.moderator_counted, self.extra_counts = set(), [], Counter()
        self.fixed_totals = iter(FIXED_TOTALS)
        self.send_message("!score Ann: 100 Dad: 101 Pop: 102", "ann")  # registers all three bowlers

    def teardown(self):
        self.run_coroutine(self.env.shutdown())
        self.harness.bot.database.close()
        self.loop.close()
        self.temporary_directory.cleanup()
        assert not self.env.errors

    def send_message(self, text, actor, **options):
        reply = self.run_coroutine(self.harness.send_message(text, getattr(self.harness, actor), **options))
        assert "Sorry" not in reply.content
        return reply

    def press_control(self, message, label, actor):
        """Return True if `actor` was authorized; a rejection is a separate ephemeral message."""
        response = self.run_coroutine(self.harness.press_control(message, label, getattr(self.harness, actor)))
        assert "Sorry" not in response.content
        return response.id == message.id

    def find_labels(self, message, prefix):
        return [label for label in get_controls(self.harness.refetch_message(message)) if label.startswith(prefix)]

    def get_counted_games(self):
        counted_games = self.run_coroutine(self.harness.bot.database.read(games.select_games, "state = 'counted'"))
        return Counter((game.bowler_name, game.total) for game in counted_games if game.total > 102)

    def get_cells(self):
        """Map each counted game's ID to its (name, game number, total)."""
        counted_games = self.run_coroutine(self.harness.bot.database.read(games.select_games, "state = 'counted'"))
        return {game.id: (game.bowler_name, game.game_number, game.total) for game in counted_games}

    def get_posted_name(self, total):
        """A fixed game keeps the name that it was posted under, which `!unlink` returns it to."""
        select = "SELECT name FROM games JOIN bowlers ON bowlers.id = named_id WHERE total = ?"
        return self.run_coroutine(self.harness.bot.database.read(lambda db: db.execute(select, (total,)).fetchone()[0]))

    def allow_exclusion(self, replaced_games):
        """A replaced game takes its duplicates in other posts with it."""
        for post in self.posts:
            post.possibly_excluded |= {game for game in post.games if self.resolve_link(game) in replaced_games}

    def allow_fixed_games_to_follow(self, post, counted_before):
        """Undoing `post` takes off the fixed versions of its games. Returns the other games that it took off."""
        removed = set(counted_before - self.get_counted_games())
        fixed = {game for game in removed if game[1] in FIXED_TOTALS}
        assert {name for name, _ in fixed} <= {self.resolve_link((name, 0))[0] for name in post.lineup}
        self.allow_exclusion(fixed)
        return removed - fixed

    def resolve_link(self, game):
        name, total = game
        return ("Dad" if name == "Pop" and self.is_linked else name), total

    def select_post(self, index):
        messages = [post for post in self.posts if not post.is_import]
        return messages[index % len(messages)]

    def has_messages(self):
        return any(not post.is_import for post in self.posts)

    def normalize_lineup(self, lineup):
        """Return `lineup` with unique totals, as Dad and Pop may be linked, and without Ann after her erasure."""
        bowlers = [name for name in lineup if not (name == "Ann" and self.is_ann_erased)]
        by_total = {TOTALS[lineup[name]]: name for name in bowlers}
        return {name: lineup[name] for name in by_total.values()} or {"Dad": "187"}

    @staticmethod
    def format_command(lineup):
        return "!score " + " ".join(f"{name}: {score}" for name, score in lineup.items())

    def find_game(self, post, label):
        total = label.split()[-1]
        return next((game for game in post.games if total in ("it", str(game[1]))), None)

    @rule(actor=member_strategy, lineup=lineup_strategy, is_correction=st.booleans())
    def post_scores(self, actor, lineup, is_correction):
        lineup, counted_before, cells_before = self.normalize_lineup(lineup), self.get_counted_games(), self.get_cells()
        reply = self.send_message(self.format_command(lineup), actor)
        post = ModelPost(actor, lineup, self.harness.last_sent, reply)
        may_recur = len(lineup) == 1 and not is_correction  # as in 178, 187, 178
        if self.find_labels(reply, "Record"):
            assert self.get_cells() == cells_before, "an open question changed the grid"
        if self.find_labels(reply, "Record as new"):
            if not (is_correction and self.press_control(reply, "Replace", actor)):
                assert self.press_control(reply, "Record as new", actor)
                may_recur = True
        elif self.find_labels(reply, "Record"):
            assert self.press_control(reply, "Record", actor)
        for game in self.get_counted_games() - counted_before:
            self.extra_counts[game[1]] += may_recur and game in counted_before
        self.assert_numbers_are_unchanged(cells_before)
        replaced = counted_before - self.get_counted_games()
        assert is_correction or not replaced
        sheet_games = {self.resolve_link(game) for game in post.games if lineup[game[0]] == G137}  # may replace a total
        self.allow_exclusion({*replaced, *sheet_games})
        self.posts.append(post)

    def assert_numbers_are_unchanged(self, cells_before):
        cells = self.get_cells()
        assert all(cells[game_id][1] == cells_before[game_id][1] for game_id in cells.keys() & cells_before.keys())

    @precondition(has_messages)
    @rule(index=index_strategy, actor=member_strategy)
    def repost_scores(self, index, actor):
        self.post_scores(actor, self.select_post(index).lineup, is_correction=False)

    @precondition(has_messages)
    @rule(index=index_strategy, lineup=lineup_strategy, should_revert=st.booleans())
    def edit_post(self, index, lineup, should_revert):
        post, counted_before = self.select_post(index), self.get_counted_games()
        if self.is_ann_erased:
            return
        original = post.lineup
        for new_lineup in [self.normalize_lineup(lineup), original][: 1 + should_revert]:
            old_games, old_counts = set(map(self.resolve_link, post.games)), self.get_counted_games()
            old_lineup, post.lineup = post.lineup, new_lineup
            self.run_coroutine(
                self.harness.edit_message(
                    post.message, self.format_command(post.lineup), getattr(self.harness, post.poster)
                )
            )
            if "Kept as recorded" in self.harness.refetch_message(post.reply).content:  # another poster's cell
                assert self.get_counted_games() == old_counts
                post.lineup = old_lineup
                return
            removed = old_counts - self.get_counted_games()
            assert {name for name, _ in removed} <= {name for name, _ in old_games}
            self.allow_exclusion({*old_games, *removed} - set(map(self.resolve_link, post.games)))
        if should_revert and not any(other_post.possibly_excluded for other_post in self.posts):
            assert self.get_counted_games() == counted_before

    @precondition(has_messages)
    @rule(index=index_strategy, label_index=index_strategy, actor=actor_strategy, should_revert=st.booleans())
    def exclude_game(self, index, label_index, actor, should_revert):
        post, counted_before = self.select_post(index), self.get_counted_games()
        if not (labels := self.find_labels(post.reply, "Don't count")):
            return
        label = labels[label_index % len(labels)]
        if not (game := self.find_game(post, label)):  # the reply shows another post's correction instead
            return
        if not self.press_control(post.reply, label, actor):
            assert self.get_counted_games() == counted_before
            return
        post.possibly_excluded.add(game)
        if actor == "mod":
            self.moderator_counted = [
                entry for entry in self.moderator_counted if self.resolve_link(entry[1]) != self.resolve_link(game)
            ]
        if should_revert:
            if self.press_control(post.reply, label.replace("Don't count", "Count"), actor):
                assert self.get_counted_games() == counted_before
        elif actor == "mod" and counted_before[self.resolve_link(game)] == 1 and not self.extra_counts[game[1]]:
            self.moderator_excluded.add(self.resolve_link(game))

    @precondition(has_messages)
    @rule(index=index_strategy, label_index=index_strategy, actor=actor_strategy)
    def count_game(self, index, label_index, actor):
        post = self.select_post(index)
        if not (labels := self.find_labels(post.reply, "Count")):
            return
        label = labels[label_index % len(labels)]
        game, control = self.find_game(post, label), get_controls(self.harness.refetch_message(post.reply))[label]
        if game and self.press_control(post.reply, label, actor):
            assert self.get_counted_games()[self.resolve_link(game)]
            is_separate_game = (getattr(control, "value", None) or control.custom_id).split(":")[3] == "1"
            self.extra_counts[game[1]] += is_separate_game
            if actor == "mod":
                self.moderator_excluded.discard(self.resolve_link(game))
                self.moderator_counted.append((post, game))

    @rule(index=index_strategy, should_swap=st.booleans(), should_revert=st.booleans())
    def fix_night(self, index, should_swap, should_revert):
        """Change one total, or swap it with the game before it."""
        cells_before, mod = self.get_cells(), self.harness.mod
        form = self.run_coroutine(self.harness.open_form(self.send_message("!fix", "mod"), mod))
        rows = [line.split() for line in get_form_text(form).splitlines()]
        positions = [(row, column) for row in rows[1:] for column in range(2, len(row)) if row[column] in TOTALS]
        if not positions:
            return
        row, column = positions[index % len(positions)]
        name, old_total, new_total = row[0].removesuffix(":"), int(row[column]), next(self.fixed_totals)
        if should_swap:
            row[column - 1], row[column] = row[column], row[column - 1]
        else:
            row[column] = str(new_total)
        reply = self.run_coroutine(self.harness.submit_form(form, "\n".join(map(" ".join, rows)), mod))
        if "Nothing was changed" in reply.content:
            assert should_swap and row[column - 1] == row[column] and self.get_cells() == cells_before
            return
        grid = {(cell[0], cell[1]): str(cell[2]) for cell in self.get_cells().values()}
        assert grid == {(row[0][:-1], n): text for row in rows[1:] for n, text in enumerate(row[1:], 1) if text != "-"}
        if should_revert:
            assert self.press_control(reply, "Undo", "mod")
            assert self.get_cells() == cells_before, "Undo did not restore the grid"
        elif not should_swap:
            self.assert_numbers_are_unchanged(cells_before)
            self.allow_exclusion({(name, old_total)})
            self.moderator_counted = [entry for entry in self.moderator_counted if entry[1][1] != old_total]
            lineup = {self.get_posted_name(new_total): str(new_total)}
            self.posts.append(ModelPost("mod", lineup, None, reply, is_import=True))

    @precondition(has_messages)
    @rule(index=index_strategy, actor=actor_strategy, should_revert=st.booleans())
    def undo_post(self, index, actor, should_revert):
        post, counted_before = self.select_post(index), self.get_counted_games()
        reply = self.send_message("!undo", actor, reply_to=post.message)
        assert self.allow_fixed_games_to_follow(post, counted_before) <= set(map(self.resolve_link, post.games))
        post.possibly_excluded |= post.games
        if "Counted again" in reply.content or (G137 in post.lineup.values()):  # a correction takes its duplicates
            self.allow_exclusion(set(map(self.resolve_link, post.games)))
        if actor == "mod":
            self.moderator_counted = [entry for entry in self.moderator_counted if entry[0] is not post]
        for label in self.find_labels(reply, "Count") if should_revert else ():
            self.press_control(reply, label, actor)
            assert self.get_counted_games() == counted_before

    @rule(lineup=lineup_strategy)
    def import_file(self, lineup):
        lineup = self.normalize_lineup(lineup)
        rows = "".join(f"2026-01-01,{name},{TOTALS[score]}\n" for name, score in lineup.items())
        reply = self.run_coroutine(self.harness.import_file(f"Date,Bowler,Score\n{rows}"))
        if self.find_labels(reply, "Import as new"):
            assert self.press_control(reply, "Import as new", "mod")
        self.posts.append(ModelPost("mod", lineup, self.harness.last_sent, reply, is_import=True))

    @precondition(lambda self: any(post.is_import for post in self.posts))
    @rule(index=index_strategy)
    def undo_or_restore_import(self, index):
        imports = [post for post in self.posts if post.is_import]
        post, counted_before = imports[index % len(imports)], self.get_counted_games()
        for label in self.find_labels(post.reply, ("Undo the import", "Restore the import")) if post.lineup else ():
            assert self.press_control(post.reply, label, "mod")
            post.is_undone = not post.is_undone
            self.allow_fixed_games_to_follow(post, counted_before)

    @rule(should_revert=st.booleans())
    def link_or_unlink(self, should_revert):
        counted_before = self.get_counted_games()
        for _ in range(1 + should_revert):
            self.send_message("!unlink Pop" if self.is_linked else "!link Pop Dad", "mod")
            self.is_linked = not self.is_linked
        if should_revert:
            assert self.get_counted_games() == counted_before
        else:
            self.moderator_excluded = {game for game in self.moderator_excluded if game[0] == "Ann"}

    @precondition(lambda self: len(self.posts) > 3 and not self.is_ann_erased)
    @rule()
    def erase_member(self):
        counted_before = self.get_counted_games()
        self.press_control(self.send_message("!forgetme", "ann"), "Erase everything", "ann")
        assert self.get_counted_games() == Counter(
            {game: count for game, count in counted_before.items() if game[0] != "Ann"}
        )
        self.is_ann_erased = True
        for post in self.posts:
            post.lineup = {name: score for name, score in post.lineup.items() if name != "Ann"}
            if not post.is_import:  # its buttons may reference erased games
                post.reply = self.send_message("!help", "bo")

    @invariant()
    def check_counted_games_match_model(self):
        counted = self.get_counted_games()
        posted = {self.resolve_link(game) for post in self.posts for game in post.games}
        possibly_excluded = {self.resolve_link(game) for post in self.posts for game in post.possibly_excluded}
        protected = {self.resolve_link(game) for post, game in self.moderator_counted if game in post.games}
        assert all(count <= 1 + self.extra_counts[total] for (_, total), count in counted.items()), (
            "duplicate game is counted"
        )
        assert posted - possibly_excluded <= set(counted), "posted game is not counted"
        assert set(counted) <= posted, "counted game was never posted or was withdrawn"
        assert not self.moderator_excluded & set(counted), "game excluded by a moderator is counted"
        assert protected - self.moderator_excluded <= set(counted), "game counted by a moderator is not counted"

    @invariant()
    def check_each_counted_game_has_its_own_cell(self):
        cells = [cell[:2] for cell in self.get_cells().values()]
        assert len(set(cells)) == len(cells) and all(number for _, number in cells)

    @invariant()
    def check_stored_states_match_full_derivation(self):
        rows = self.run_coroutine(self.harness.bot.database.read(games.select_games, "TRUE"))
        assert derive_states(rows) == {row.id: (row.state, row.cause_id) for row in rows}


TestCorrectionsMachine = CorrectionsMachine.TestCase
TestCorrectionsMachine.settings = settings(max_examples=20, stateful_step_count=30, phases=[Phase.generate])
