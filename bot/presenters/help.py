"""Replies to `!help`: the overview and one topic per command."""

from typing import NamedTuple

from bot.domain.posts import EDIT_WINDOW_HOURS
from bot.presenters.actions import ShowHelp
from bot.presenters.rendering import format_usage, render_text
from bot.presenters.reply import Choice, Reply
from bot.templates import Text, Usage
from scoring.stats import HANDICAP_BASIS, HANDICAP_PERCENT, compute_handicap


class Topic(NamedTuple):
    example: str
    summary: str
    details: Text


TOPICS = {
    "score": Topic(
        "Me 142 Dave 120 Sue 98",
        "record games",
        t"""Type it as you would say it, with totals or frames.
`X` strike · `/` spare · `-` miss · `F` foul · `S8` split · `72` a 7, then a 2
**Several games:** {Usage("score Me 150 162 Dave 120 131")}
**Another night:** {Usage("score 142 last night")}
**Teams:** {Usage("score Me 142 Dave 120 vs Bo 130 Sue 98")}
**League handicap:** {Usage("score Me 150+30 Dave 170+5")}
**A photo:** attach it, or reply to it with {Usage("score")}. Check the reading, then press **Record**.
**Not certain?** I show a preview first, with **Record**, **Fix** and **Cancel**.
**Check the screen:** end a sheet with `= 150`.
**Mistyped?** Press **Fix**, or edit your message within {EDIT_WINDOW_HOURS} hours.""",
    ),
    "night": Topic(
        "",
        "who won the night",
        t"From everyone's posts. Add a date for another: {Usage('night friday')}. "
        t"Pins decide, or the average if some bowled more games. It takes over half as many games as anyone bowled.",
    ),
    "fix": Topic(
        "",
        "correct a night",
        t"It opens the night as text, like the **Fix** button. Change a score, a name or the date, add a line or "
        t"delete one, and submit. **Undo** puts it all back. For another night: {Usage('fix friday')}",
    ),
    "standings": Topic(
        "",
        "the table to pin",
        "Everyone's figures for the season, by average, with who moved on the latest night. "
        "Add a period for another, such as `last season`, `March` or `all`.",
    ),
    "leaderboard": Topic(
        "",
        "rankings",
        t"Rank by `high`, `average`, `series`, `strikes`, `wins`, `handicap` or `improved`, over any of the "
        t"{Usage('periods')}: {Usage('leaderboard average month')}. "
        t"Averages and strike rates need three games, and most improved six. All three take a third of the nights.",
    ),
    "averages": Topic(
        "",
        "everyone's average",
        "Pins over games, for the season or any period. A rank takes three games and a third of the nights.",
    ),
    "handicap": Topic(
        "",
        "pins that even it up",
        t"A handicap is extra pins for each game, so that anyone can win a night. It is {HANDICAP_PERCENT}% of the gap "
        t"between your average and {HANDICAP_BASIS}: average 150, and you get {compute_handicap(150)}. "
        t"You have one after three games, and each night's comes from the games before it. "
        t"This lists everyone's, with the nights won with it.",
    ),
    "improved": Topic(
        "",
        "who gained most",
        "The gain in average from the first half of your games in the season, or any period, to the second half. "
        "A rank takes six games and a third of the nights.",
    ),
    "periods": Topic(
        "",
        "times to ask about",
        t"""Add one to standings, a ranking, stats, versus or history: {Usage("standings last month")}
**A night:** `tonight`, `Friday`, `21 Jan`
**Recent:** `week`, `month`, `last 14 days`, `last 2 months`
**Calendar:** `last week`, `this month`, `March`, `2025`
**A range:** `since 21 Jan`, `Jan to Feb`, `1 Feb - 20 Feb`
**Seasons:** `last season`, a season's name, or `all`
**For one or two bowlers:** `last 10 games`""",
    ),
    "stats": Topic(
        "Dave",
        "figures and a chart",
        t"Give a mention or a name, or nothing for your own, and any period: {Usage('stats Dave last 10 games')}",
    ),
    "versus": Topic(
        "Dave",
        "who is better",
        t"Name one bowler to compare with you, or two, and any period: {Usage('versus Dave last season')}",
    ),
    "teams": Topic(
        "",
        "two fair sides",
        t"""It splits tonight's bowlers by average.
**Someone left:** {Usage("teams without Dave")}
**Other bowlers:** {Usage("teams Ann Bo Cy Dave")} or {Usage("teams last week")}
**Your own sides:** {Usage("teams Ann Bo vs Cy Dave")}
Put a newcomer's name in quotes.""",
    ),
    "explain": Topic(
        "",
        "how it adds up",
        t"It explains the score that you reply to, or the latest. For a match, it says what made the difference. "
        t"It records nothing, so try what-ifs: {Usage('explain X 7/ 9-')}\n"
        t"Follow up with {Usage('explain the screen said 150')}, {Usage('explain me vs Dave')} "
        t"or {Usage('explain game 2')}.",
    ),
    "need": Topic(
        "200 X X 9/ 81",
        "the easiest way",
        t"Easiest is fewest strikes, then spares, then pins. With no frames, it takes your live game. "
        t"Alone, it gives everyone's chance of winning.\n"
        t"**A rival:** {Usage('need to beat Dave')}\n**Your average:** {Usage('need to raise my average to 150')}\n"
        t"**A series:** {Usage('need 600 210 195')}\n**Who can still win:** {Usage('need Me X X 9/ Dave X 72 X')}",
    ),
    "undo": Topic(
        "",
        "take off your last post",
        "Reply to any score with it, or add a name, to take off that one instead. It undoes an import too. "
        "Nothing is erased: **Count it** puts it back.",
    ),
    "history": Topic(
        "", "your games", "Add a name for someone else's, or a period. The menu counts or uncounts any game."
    ),
    "season": Topic(
        "",
        "seasons and champions",
        t"{Usage('season new Winter')} starts one now, and {Usage('season new Spring from 21 Jan')} on that date. "
        t"{Usage('season end')} closes it after tonight, and {Usage('season end 26 Feb')} on that date. "
        t"{Usage('season rename Winter League')} renames it, and {Usage('season undo')} takes back a start or an end. "
        t"These take Manage Messages, and erase nothing.",
    ),
    "link": Topic(
        "Dvae Dave",
        "two names, one bowler",
        t"The guest comes first, then a mention, another guest or a new name. Past and future games go to the second. "
        t"For names with spaces, use a comma: {Usage('link Uncel Bob, Uncle Bob')}",
    ),
    "unlink": Topic("Dvae", "part them again", "The guest gets back the games posted under that name."),
    "export": Topic("", "games as CSV", t"Every game that counts here, ready for Excel and for {Usage('import')}."),
    "import": Topic(
        "",
        "with a spreadsheet attached",
        "CSV, Excel or OpenDocument, laid out as you keep it. If anything is in doubt, I show what I understood "
        "first. Importing other people's games takes Manage Messages.",
    ),
    "forgetme": Topic("", "erase your data", "After you confirm, your games and name are erased in every channel."),
    "help": Topic(
        "score", "more on a command", t"Every command works with {Usage('')}, with `/` and after a mention of me."
    ),
}
_OVERVIEW_COMMANDS = ("night", "standings", "leaderboard", "stats", "explain", "need", "undo")
_OVERVIEW_MENTIONS = ("handicap", "teams", "versus", "history", "season")
_PRIVACY_NOTICE = (
    "I store the scores posted here, with their bowlers' names and Discord ids, and no other message or photo."
)


def present_overview(prefix: str) -> Reply:
    blocks = [
        "**Pinfall scores your bowling**",
        f"{format_usage('score 142', prefix)} your total; **Fix** corrects it",
        f"{format_usage('score Me 142 Dave 120 Sue 98', prefix)} a whole lane",
        f"{format_usage('score X -/ X 5- 8/ 9- X 81 1- 4/X', prefix)} a sheet",
        f"{format_usage('score', prefix)} with a photo of the screen",
        *(_format_command_summary(name, prefix) for name in _OVERVIEW_COMMANDS),
        "`@Pinfall who won?` or any question",
        "Also " + " ".join(format_usage(name, prefix) for name in _OVERVIEW_MENTIONS),
    ]
    return Reply(blocks, [Choice("More commands", ShowHelp(is_second_page=True))])


def present_more_commands(prefix: str) -> Reply:
    lines = [_format_command_summary(name, prefix) for name in TOPICS if name not in ("score", *_OVERVIEW_COMMANDS)]
    return Reply(
        ["**More commands**", *lines, f"\n{_PRIVACY_NOTICE}"], [Choice("Back", ShowHelp(is_second_page=False))]
    )


def present_topic(name: str, prefix: str) -> Reply:
    topic = TOPICS[name]
    details = render_text(topic.details, prefix)
    return Reply(
        [f"**{name.capitalize()}: {topic.summary}**", format_usage(f"{name} {topic.example}", prefix), details]
    )


def _format_command_summary(name: str, prefix: str) -> str:
    topic = TOPICS[name]
    usage = format_usage(f"{name} {topic.example}", prefix)
    return f"{usage} {topic.summary}"
