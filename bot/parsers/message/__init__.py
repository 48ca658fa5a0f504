"""Parse a typed message. The result is certain only if every word and number in it is accounted for.

The stages, for `Fri: Raj 131 avg 140, Yara X 9/ 72`:

1. `lexer` splits the text into tokens.
2. `entities` merges them into spans with roles: a date, two names, a number, an average and a sheet.
3. `clauses` groups the spans around each run of figures.
4. `resolver` gives each figure a bowler, and `labels` gives it a night, a game number and a team.
5. `validation` scores the sheets and checks sums and limits, and `accounting` finds what is left unexplained.

Where stages 3 to 5 must guess, they record a `Doubt`, and run again with that guess reversed.
"""

from bot.parsers.message.parser import Caption, is_correcting_reply, parse_caption, parse_message

__all__ = ["Caption", "is_correcting_reply", "parse_caption", "parse_message"]
