"""Command latency, from the gateway event to the reply's arrival, and throughput."""

import asyncio
import itertools
import re
import time
from functools import partial
from statistics import median

from bot.domain.rankings import Ranking
from tests.benchmarks.generators import generate_eight_bowler_post, generate_sheet
from tests.benchmarks.measurement import author_ids, measure_latency, measure_reply
from tests.benchmarks.report import format_comparison, format_duration, print_row
from tests.support.payloads import CHANNEL_IDS

SAMPLES_PER_COMMAND = 15
ECHO_SAMPLE_COUNT = 120
THROUGHPUT_COMMAND_COUNT = 3000
THROUGHPUT_CONCURRENCY = 50
THROUGHPUT_AUTHOR_COUNT = 1500
THROUGHPUT_CHANNEL_IDS = CHANNEL_IDS[1:50]
# {0} and {1} are replaced by random sheets.
COMMAND_TEMPLATES = [
    *("score {0}", "score Gran 187", "score {0} = 299", "score me 120 170 Gran 125 110 last night"),
    *("explain {0}", "explain Bo {0} Dad {1}", "explain", "need 150 X 72", "need Bo X 72 Dad 9/ 9/", "need 600"),
    *(f"leaderboard {ranking}" for ranking in (*Ranking, "last month")),
    *("standings", "standings month", "teams User1 User2 User3 User4", "stats last 10 games", "history year"),
    *("night", "season", "history", "stats", "versus User1 User2", "export", "help"),
]
TEMPLATES_BY_BUTTON_LABEL = {
    "Record": "score 72",
    "Explain": "score {0}",
    "Fix": "night",
    "Don't count it": "score {0}",
    "Next": "leaderboard",
    "Older": "history",
}

_guest_numbers = itertools.count()


async def benchmark_against_echo_bot(bot_server, echo_server):
    """`bot_server`'s bot must not have handled a command yet."""
    first_card_latency, reply = await measure_reply(bot_server, bot_server.send_message("!night"))
    assert reply.body["attachments"], reply.text
    card_latencies = [
        await measure_latency(bot_server, bot_server.send_message("!night", author_id))
        for author_id in itertools.islice(author_ids, SAMPLES_PER_COMMAND)
    ]
    latency, echo_latency = await measure_median_latencies(
        [bot_server, echo_server], partial(prepare_command, "score {0}"), ECHO_SAMPLE_COUNT
    )
    print_row("`!score` beside the echo bot", format_comparison(latency, echo_latency))
    print_row(
        "The first night card after start-up beside the echo bot", format_comparison(first_card_latency, echo_latency)
    )
    print_row("Later night cards beside the echo bot", format_comparison(median(card_latencies), echo_latency))
    rate, echo_rate = await measure_throughput(bot_server), await measure_throughput(echo_server)
    print_row("Sustained `!score` beside the echo bot", format_comparison(rate, echo_rate, "{:,.0f} a second".format))


async def benchmark_commands(baseline_server, large_database_server, large_board_server):
    servers = [baseline_server, large_database_server, large_board_server]
    latencies_by_name = {}
    for name, prepare_event in build_scenarios().items():
        latencies = await measure_median_latencies(servers, prepare_event, SAMPLES_PER_COMMAND)
        latencies_by_name[name] = latencies[1], latencies[0]
        print_row(
            f"{name}: 1,000 games, 1,000,000 stored, 10,000 in the channel", ", ".join(map(format_duration, latencies))
        )
    worst_name = max(latencies_by_name, key=lambda name: latencies_by_name[name][0] / latencies_by_name[name][1])
    print_row(
        f"1,000,000 games stored beside 1,000, for the command with the highest ratio ({worst_name})",
        format_comparison(*latencies_by_name[worst_name]),
    )


async def measure_median_latencies(servers, prepare_event, sample_count):
    """Return one median per server. Samples are interleaved, so that machine load affects all servers equally."""
    latencies_by_server = {server: [] for server in servers}
    for author_id in itertools.islice(author_ids, sample_count):
        for server, latencies in latencies_by_server.items():
            latencies.append(await measure_latency(server, await prepare_event(server, author_id)))
    return [median(latencies) for latencies in latencies_by_server.values()]


async def measure_throughput(server):
    """Return replies per second with THROUGHPUT_CONCURRENCY commands in flight, each from a different user."""
    sheets = [generate_sheet() for _ in range(THROUGHPUT_COMMAND_COUNT)]

    async def send_score(index):
        author_index = index % THROUGHPUT_AUTHOR_COUNT
        channel_id = THROUGHPUT_CHANNEL_IDS[author_index % len(THROUGHPUT_CHANNEL_IDS)]
        await server.send_message(f"!score {sheets[index]}", 4 * 10**17 + author_index, channel_id)

    start_time = time.perf_counter()
    for index in range(len(sheets) + THROUGHPUT_CONCURRENCY):
        if index >= THROUGHPUT_CONCURRENCY:
            await server.receive_reply()
        if index < len(sheets):
            await send_score(index)
    return len(sheets) / (time.perf_counter() - start_time)


def build_scenarios():
    """Map row names to async functions of (server, author_id) that do untimed setup and return the event to time."""
    scenarios = {
        f"`!{re.sub(r'{.}', '…', template)}`": partial(prepare_command, template) for template in COMMAND_TEMPLATES
    }
    scenarios |= {
        "`/score`": partial(prepare_slash_command, "score", {"sheet": "{0}"}),
        "`/leaderboard`": partial(prepare_slash_command, "leaderboard", {}),
        "`/need`": partial(prepare_slash_command, "need", {"target": "150", "sheet": "X 72"}),
        "`!undo`": prepare_undo,
        "`!link`": prepare_link,
        "`!unlink`": prepare_unlink,
        "An edit": prepare_edit,
    }
    for label, template in TEMPLATES_BY_BUTTON_LABEL.items():
        scenarios[f"**{label}**"] = partial(prepare_button_click, template, label)
    return scenarios | {"`!score` with a scorecard for 8": prepare_eight_bowler_post}


async def prepare_command(template, server, author_id):
    return server.send_message(f"!{template.format(generate_sheet(), generate_sheet())}", author_id)


async def prepare_slash_command(name, option_templates, server, author_id):
    options = {option: template.format(generate_sheet()) for option, template in option_templates.items()}
    return server.send_slash_command(name, author_id, **options)


async def prepare_button_click(template, label, server, author_id):
    _, reply = await measure_reply(server, await prepare_command(template, server, author_id))
    return server.click_button(reply, label, author_id)


async def prepare_eight_bowler_post(server, author_id):
    return server.send_message(f"!score {generate_eight_bowler_post()}", author_id)


async def prepare_edit(server, author_id):
    message = await server.send_message(f"!score {generate_sheet()}", author_id)
    await measure_reply(server, asyncio.sleep(0))
    return server.edit_message(message, f"!score {generate_sheet()}")


async def prepare_undo(server, author_id):
    await measure_reply(server, await prepare_command("score {0}", server, author_id))
    return server.send_message("!undo", author_id)


async def prepare_link(server, author_id):
    return server.send_message(f"!link {await create_guest(server, author_id)} me", author_id)


async def prepare_unlink(server, author_id):
    guest_name = await create_guest(server, author_id)
    await measure_reply(server, server.send_message(f"!link {guest_name} me", author_id))
    return server.send_message(f"!unlink {guest_name}", author_id)


async def create_guest(server, author_id):
    """Return a new guest's name. Their only game totals 1, so that no generated sheet is its duplicate."""
    guest_name = f"Guest {next(_guest_numbers)}"
    await measure_reply(server, server.send_message(f"!score {guest_name}: = 1", author_id))
    return guest_name
