"""A fake Discord server on 127.0.0.1 (REST API and gateway) that runs bot subprocesses connected to it."""

import asyncio
import json
import os
import sys
from collections import deque
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from tests.support import payloads
from tests.support.payloads import BOT_ID, CHANNEL_IDS, GUILD_ID

PROJECT_ROOT = Path(__file__).parents[2]
TOKEN = "loopback.token.not-a-secret"
ANN_ID, BO_ID = 3 * 10**17 + 1, 3 * 10**17 + 2


class CapturedReply(NamedTuple):
    """A message that the bot sent or edited: the HTTP method, the request body and the resulting payload."""

    method: str
    body: dict
    message: dict

    @property
    def text(self):
        return self.message["content"]

    def get_custom_id(self, label):
        items = [item for row in self.message["components"] for item in row["components"]]
        return next(item["custom_id"] for item in items if item.get("label") == label)


class BotProcess:
    def __init__(self, process, log_path):
        self.subprocess, self._log_path, self.pid = process, log_path, process.pid

    @property
    def log(self):
        return self._log_path.read_text()

    async def wait_for_log(self, expected_text):
        async with asyncio.timeout(30):
            while expected_text not in self.log:
                assert self.subprocess.returncode is None, self.log
                await asyncio.sleep(0.02)

    async def wait_for_exit(self, signal=None):
        """Send `signal` if given, then return the exit code."""
        if signal:
            self.subprocess.send_signal(signal)
        return await asyncio.wait_for(self.subprocess.wait(), 30)


def _get_evening_timezone():
    """Return a zone in which it is now about 20:00, so that the last hours are one night."""
    utc_hour = datetime.now(UTC).hour
    return f"Etc/GMT{(utc_hour - 20 + 12) % 24 - 12:+d}"


def _build_json_response(data, status=200):
    return web.Response(
        body=json.dumps(data).encode(), status=status, headers={"Content-Type": "application/json", "Via": "1.1"}
    )


class LoopbackServer:
    def __init__(self, working_directory):
        self.working_directory = working_directory
        self.database_path = working_directory / "data" / "pinfall.db"
        self.has_message_content_intent = True
        self.reply_delay_seconds = 0  # before the HTTP response to each reply
        self.guild_create_delay_seconds = 0  # between READY and GUILD_CREATE
        self.injected_failures = []  # (substring of "METHOD /path", HTTP status), each consumed once
        self.replies = asyncio.Queue()
        self.sockets, self.processes, self.identify_intents = [], [], []
        self.events = deque(maxlen=100)
        self.timezone = _get_evening_timezone()
        self.attachment_data, self.thread_parent_ids, self.nicknames = {}, {}, {}
        self.message_history, self.archived_threads = [], []
        self.resume_path = "gateway"
        self.request_count = self.sequence_number = self.resume_count = 0
        self._command_syncs = asyncio.Queue()

    async def start_process(self, module="bot", *, wait=True, overrides=(), **settings):
        """`overrides` are constants to change first, each as "module.NAME=number"."""
        log_path = self.working_directory / f"process-{len(self.processes)}.log"
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(Path.home()),
            "PYTHONPATH": str(PROJECT_ROOT),
            "DISCORD_TOKEN": TOKEN,
            "TIMEZONE": self.timezone,
        }
        with log_path.open("w") as log_file:
            command = (sys.executable, "-m", "tests.support.launch", str(self.port), module, *overrides)
            subprocess = await asyncio.create_subprocess_exec(
                *command, cwd=self.working_directory, env=environment | settings, stdout=log_file, stderr=log_file
            )
        self.processes.append(process := BotProcess(subprocess, log_path))
        if wait:
            await self.wait_until_ready()
        return process

    async def wait_until_ready(self):
        await asyncio.wait_for(self._command_syncs.get(), 30)

    async def dispatch_event(self, name, data):
        self.sequence_number += 1
        self.events.append(event := {"op": 0, "t": name, "s": self.sequence_number, "d": data})
        for socket in list(self.sockets):
            with suppress(ConnectionError):
                await socket.send_json(event)
        return data

    async def send_message(self, text, author_id=ANN_ID, channel_id=CHANNEL_IDS[0], **fields):
        return await self.dispatch_event(
            "MESSAGE_CREATE", payloads.build_message(text, author_id, channel_id, **fields)
        )

    async def send_slash_command(self, name, author_id=ANN_ID, channel_id=CHANNEL_IDS[0], **options):
        data = {
            "id": "1",
            "name": name,
            "type": 1,
            "options": [{"name": option, "type": 3, "value": value} for option, value in options.items()],
        }
        return await self.dispatch_event(
            "INTERACTION_CREATE", payloads.build_interaction(2, data, author_id, channel_id)
        )

    async def click_button(self, reply, label, author_id=ANN_ID, channel_id=CHANNEL_IDS[0]):
        data = {"custom_id": reply.get_custom_id(label), "component_type": 2}
        return await self.dispatch_event(
            "INTERACTION_CREATE", payloads.build_interaction(3, data, author_id, channel_id, message=reply.message)
        )

    async def edit_message(self, message, text):
        edited_fields = {"content": text, "edited_timestamp": datetime.now(UTC).isoformat()}
        return await self.dispatch_event("MESSAGE_UPDATE", message | edited_fields)

    async def receive_reply(self):
        async with asyncio.timeout(30):
            return await self.replies.get()

    async def run_command(self, *args, **kwargs):
        """Send a message and return the next reply."""
        await self.send_message(*args, **kwargs)
        return await self.receive_reply()

    def create_attachment(self, data, name="log.csv"):
        self.attachment_data[key := str(payloads.generate_id())] = data
        url = f"http://127.0.0.1:{self.port}/cdn/{key}"
        return {"id": key, "filename": name, "size": len(data), "url": url, "proxy_url": url}

    async def handle_request(self, request):
        self.request_count += 1
        route = f"{request.method} {request.path}"
        for failure in self.injected_failures:
            if failure[0] in route:
                self.injected_failures.remove(failure)
                return _build_json_response({"message": "Injected failure", "code": 0, "retry_after": 0.05}, failure[1])
        match request.method, request.path.strip("/").split("/"):
            case "GET", ["gateway"]:
                return await self._serve_gateway(request)
            case "GET", ["cdn", key]:
                return web.Response(body=self.attachment_data[key])
            case "GET", ["api", "users", "@me"]:
                is_authorized = request.headers["Authorization"] == f"Bot {TOKEN}"
                return (
                    _build_json_response(payloads.build_user(BOT_ID))
                    if is_authorized
                    else _build_json_response({"message": "Unauthorized", "code": 0}, 401)
                )
            case "GET", ["api", "oauth2", *_]:
                return _build_json_response(payloads.build_application(self.has_message_content_intent))
            case "POST", ["api", "channels", _, "typing"]:
                return web.Response(status=204)
            case "PUT", ["api", "applications", *_]:
                self._command_syncs.put_nowait(None)
                return _build_json_response([])
            case "POST" | "PATCH", ["api", "channels" | "interactions" | "webhooks", *path_segments]:
                return await self._record_reply(request, path_segments)
        return self._handle_lookup(request)

    def _handle_lookup(self, request):
        match request.method, request.path.strip("/").split("/"):
            case "GET", ["api", "channels", channel_id, "messages"]:
                after_id = int(request.query["after"])
                newer_messages = [
                    message
                    for message in self.message_history
                    if message["channel_id"] == channel_id and int(message["id"]) > after_id
                ]
                page = sorted(newer_messages, key=lambda message: int(message["id"]))[:100]
                return _build_json_response(
                    [{key: message[key] for key in message.keys() - {"member"}} for message in reversed(page)]
                )
            case "GET", ["api", "guilds", _, "members", user_id]:
                return _build_json_response(
                    payloads.build_member(int(user_id)) | {"nick": self.nicknames.get(int(user_id))}
                )
            case "GET", ["api", "channels", channel_id, "threads", "archived", "public"]:
                threads = [thread for thread in self.archived_threads if thread["parent_id"] == channel_id]
                return _build_json_response({"threads": threads, "has_more": False})
            case "GET", ["api", "channels", _, "users", "@me", "threads", "archived", "private"]:
                return _build_json_response({"threads": [], "has_more": False})
            case "GET", ["api", "channels", thread_id]:
                return _build_json_response(payloads.build_thread(thread_id, self.thread_parent_ids[int(thread_id)]))
        return _build_json_response({"message": "Unknown", "code": 0}, 404)

    def _build_guild(self):
        guild = payloads.build_guild()
        for channel in guild["channels"]:
            ids = [int(message["id"]) for message in self.message_history if message["channel_id"] == channel["id"]]
            channel["last_message_id"] = max(ids, default=None)
        return guild

    async def _record_reply(self, request, path):
        is_form = request.content_type == "multipart/form-data"
        body = json.loads((await request.post())["payload_json"]) if is_form else await request.json()
        data = body.get("data", body)
        message = payloads.build_message(
            data.get("content", ""), BOT_ID, path[0], components=data.get("components", [])
        )
        if request.method == "PATCH" and path[-1].isdecimal():
            message["id"] = path[-1]
            for original in self.message_history:
                if original["id"] == message["id"]:
                    original["edited_timestamp"] = datetime.now(UTC).isoformat()
        elif "message_reference" in body:
            self.message_history.append(message | {"type": 19, "message_reference": body["message_reference"]})
        if self.reply_delay_seconds:
            await asyncio.sleep(self.reply_delay_seconds)
        self.replies.put_nowait(CapturedReply(request.method, body, message))
        if path[-1] == "callback":
            return _build_json_response(
                {"interaction": {"id": path[0], "type": 2, "response_message_id": message["id"]}}
            )
        return _build_json_response(message)

    async def _serve_gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.gateway_transport = request.transport
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for frame in socket:
            match frame.json():
                case {"op": 1}:
                    await socket.send_json({"op": 11})
                case {"op": 2, "d": identity}:
                    self.identify_intents.append(identity["intents"])
                    self.sockets.append(socket)
                    ready = {
                        "user": payloads.build_user(BOT_ID),
                        "guilds": [{"id": str(GUILD_ID), "unavailable": True}],
                        "session_id": "1",
                    }
                    ready["resume_gateway_url"] = f"ws://127.0.0.1:{self.port}/{self.resume_path}"
                    await socket.send_json({"op": 0, "t": "READY", "s": self.sequence_number, "d": ready})
                    await asyncio.sleep(self.guild_create_delay_seconds)
                    await socket.send_json(
                        {"op": 0, "t": "GUILD_CREATE", "s": self.sequence_number, "d": self._build_guild()}
                    )
                case {"op": 8, "d": {"nonce": nonce}}:
                    empty_chunk = {
                        "guild_id": str(GUILD_ID),
                        "members": [],
                        "chunk_index": 0,
                        "chunk_count": 1,
                        "nonce": nonce,
                    }
                    await socket.send_json(
                        {"op": 0, "t": "GUILD_MEMBERS_CHUNK", "s": self.sequence_number, "d": empty_chunk}
                    )
                case {"op": 6, "d": {"seq": last_sequence_number}}:
                    self.resume_count += 1
                    self.sockets.append(socket)
                    for event in [event for event in self.events if event["s"] > last_sequence_number]:
                        await socket.send_json(event)
                    await socket.send_json({"op": 0, "t": "RESUMED", "s": self.sequence_number, "d": {}})
        if socket in self.sockets:
            self.sockets.remove(socket)
        return socket


@asynccontextmanager
async def run_loopback_server(working_directory):
    server = LoopbackServer(working_directory)
    app = web.Application(client_max_size=20 * 2**20)
    app.router.add_route("*", "/{path:.*}", server.handle_request)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    server.port = runner.addresses[0][1]
    try:
        yield server
    finally:
        for process in server.processes:
            with suppress(ProcessLookupError):
                process.subprocess.kill()
            await process.wait_for_exit()
        await runner.cleanup()
