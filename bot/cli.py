"""The `pinfall` command. Each subcommand imports what it needs, so that `score` starts quickly."""

import argparse
import io
import signal
import sys
from pathlib import Path

from bot.errors import HostError, StorageError, UserError


def main(argv: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a Windows pipe's default encoding lacks box-drawing characters
    # A sheet may begin with a miss, which argparse would take for an option.
    if arguments[:1] == ["score"] and arguments[1:] not in (["-h"], ["--help"]):
        sheet = arguments[2:] if arguments[1:2] == ["--"] and len(arguments) == 3 else arguments[1:]
        if hasattr(signal, "SIGPIPE"):
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # exit silently under `| head`
        return _score_sheet(" ".join(sheet)) if sheet else _score_lines(sys.stdin.buffer.read())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run_subcommand(_build_parser().parse_args(arguments))
    except (HostError, StorageError) as error:
        print(error if isinstance(error, HostError) else f"The database failed: {error}.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 0 if arguments[0] in ("run", "try") else 130
    return 0


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("pinfall", description="A Discord bot that scores ten-pin bowling.")
    add_parser = parser.add_subparsers(dest="command", required=True).add_parser
    add_parser("run", help="start the bot, with settings from the environment or .env")
    add_parser("try", help="try the bot on a simulated Discord").add_argument(
        "--browser", action="store_true", help="as a web page"
    )
    add_parser("score", help="print a sheet's table, or a total for each line of standard input").add_argument(
        "sheet", nargs="*"
    )
    add_parser("read", help="print the rows in a picture of a score screen").add_argument("photo", type=Path)
    add_parser("backup", help="copy the database, even while the bot runs").add_argument("file", type=Path)
    add_parser("forget", help="erase a person's games and name").add_argument("user_id", type=_parse_user_id)
    return parser


def _parse_user_id(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**63):
        raise argparse.ArgumentTypeError("it must be a Discord user's id, a long number")
    return int(text)


def _run_subcommand(args: argparse.Namespace) -> None:
    if args.command == "read":
        return _read_photo(args.photo)

    import asyncio
    from contextlib import closing

    from bot import config
    from bot.database.backup import create_backup, delete_partial_copies
    from bot.presenters.formatting import format_count
    from bot.services import erasure
    from bot.services.upgrade import open_database

    if args.command == "run":
        from bot.app import run_bot

        run_bot(config.load_settings())
    elif args.command == "try":
        try:
            from bot.playground import run_playground
        except ModuleNotFoundError:
            raise HostError(
                'The playground needs its extra: in Pinfall\'s directory, run pip install ".[try]".'
            ) from None
        asyncio.run(run_playground(in_browser=args.browser))
    elif args.command == "backup":
        game_count = create_backup(config.load_settings().database_path, args.file)
        print(f"Copied {format_count(game_count, 'game')} to {args.file.resolve()}.")
    else:
        settings = config.load_settings()
        with closing(open_database(settings.database_path, settings.backup_directory, create=False)) as database:
            delete_partial_copies(settings.database_path, settings.backup_directory)
            erased_count = asyncio.run(erasure.erase_everywhere(database, args.user_id))
            if not asyncio.run(erasure.rebuild_if_needed(database, timeout_seconds=60)):
                raise HostError("Their rows are deleted, but the file could not be rebuilt; run this again.")
        if erased_count is None:
            print(f"Nothing is stored about user {args.user_id}.")
        else:
            print(f"Erased {format_count(erased_count, 'game')} and every name of user {args.user_id}.")


def _read_photo(path: Path) -> None:
    try:
        from bot.parsers.photo.reader import read_screen
    except ImportError:
        raise HostError('Photos need their extra: in Pinfall\'s directory, run pip install ".[photo]".') from None
    try:
        screen = read_screen(path.read_bytes())
    except OSError as error:
        raise HostError(f"I can't open {path}: {error.strerror}.") from None
    except UserError as error:
        raise HostError(str(error)) from None
    for row in screen.rows:
        print(*filter(None, [f"{row.name}:", row.sheet]), "=", row.total)
    if screen.unread_row_count:
        print(f"Rows too unclear to read: {screen.unread_row_count}.", file=sys.stderr)
    elif not screen.rows:
        raise HostError("I see no bowling scores in that picture.")


def _score_sheet(sheet: str) -> int:
    from bot.presenters.tables import format_error_position, format_frame_table
    from scoring import SheetError, parse

    try:
        game = parse(sheet)
    except SheetError as error:
        print(*filter(None, [error, format_error_position(error)]), sep="\n", file=sys.stderr)
        return 1
    total = f"Total: {game.total}" if game.is_complete else f"So far: {game.total}, and it can reach {game.maximum}"
    print(format_frame_table(game), *game.notes, total, sep="\n")
    return 0


def _score_lines(data: bytes) -> int:
    from bot.parsers.encoding import decode_text
    from scoring import SheetError, score

    text, status = decode_text(data), 0
    if text is None:
        print("Standard input is not text.", file=sys.stderr)
        return 1
    for line_number, line in enumerate(text.splitlines(), 1):
        try:
            if line.strip():
                sys.stdout.write(f"{score(line)}\n")
        except SheetError as error:
            print(f"Line {line_number}: {error}", file=sys.stderr)
            status = 1
    return status
