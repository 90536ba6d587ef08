"""A Messages API whose every reply comes from a Python function."""

from __future__ import annotations

import json
import re
import socket
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from msd_tools.errors import Json
from msd_tools.store.roles import AGENT_ROLES

_TICKET = rf"([\w.-]+)-({'|'.join(AGENT_ROLES)})-\d+-\w+"
_RESUMED = re.compile(f"The coordinator sent a message.*Ticket: {_TICKET}", re.S)
_BYTES_PER_TOKEN = 4


def text(words: str) -> Json:
    return {"type": "text", "text": words}


def tool(name: str, /, **arguments: object) -> Json:
    return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": arguments}


def text_of(content: str | list[Json]) -> str:
    """The words in a message's content, those of tool results included."""
    if isinstance(content, str):
        return content
    return "\n".join(block.get("text") or text_of(block.get("content", "")) for block in content)


@dataclass(frozen=True)
class ApiError:
    status: int = 500
    kind: str = "api_error"
    message: str = "Internal server error"
    retry: bool = False
    """Whether the client should try again by itself, which takes it minutes."""


@dataclass
class Request:
    """One call from the client, and what it was given."""

    agent_id: str | None
    """None on the main thread."""
    body: Json = field(repr=False)
    reply: list[Json] | ApiError = field(default_factory=list)
    usage: dict[str, int] = field(default_factory=dict)

    @property
    def model(self) -> str:
        return str(self.body["model"])

    @property
    def effort(self) -> str | None:
        return self.body.get("output_config", {}).get("effort") or None

    @property
    def tools(self) -> list[str]:
        return [each["name"] for each in self.body.get("tools", [])]

    @property
    def system(self) -> str:
        return text_of(self.body.get("system", ""))

    @cached_property
    def heard(self) -> list[str]:
        """What the client said before the first reply, and after each."""
        turns = [""]
        for message in self.body["messages"]:
            if message["role"] == "assistant":
                turns.append("")
            else:
                turns[-1] += text_of(message["content"]) + "\n"
        return turns

    @property
    def turn(self) -> int:
        return len(self.heard) - 1

    @property
    def news(self) -> str:
        return self.heard[-1]

    @property
    def text(self) -> str:
        return "".join(self.heard)

    @cached_property
    def _ticket(self) -> re.Match[str] | None:
        prompt = self.prompt if self.agent_id else ""
        return re.search(f"Ticket: ({_TICKET})", prompt) or re.search(f"({_TICKET})", prompt)

    @cached_property
    def _first_turn(self) -> int:
        """The turn in which the agent got its latest ticket."""
        resumed = [turn for turn, words in enumerate(self.heard) if _RESUMED.search(words)]
        return max(resumed, default=0)

    @property
    def prompt(self) -> str:
        """What the agent was started or last resumed with."""
        return self.heard[self._first_turn]

    @property
    def starts_ticket(self) -> bool:
        return bool(self.ticket) and self.turn == self._first_turn

    @property
    def ticket(self) -> str:
        return self._ticket[1] if self._ticket else ""

    @property
    def task(self) -> str:
        return self._ticket[2] if self._ticket else ""

    @property
    def role(self) -> str:
        """A ticket's role, `agent` without one, `orchestrator`, or `side` for titles and such."""
        if not self.tools:
            return "side"
        if self.agent_id is None:
            return "orchestrator"
        return self._ticket[3] if self._ticket else "agent"


Model = Callable[[Request], "list[Json] | ApiError"]


class ScriptedApi(ThreadingHTTPServer):
    """Serves `model` on a listening socket. What the model raises is raised again by `close`."""

    def __init__(self, model: Model, listener: socket.socket) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket, self.model = listener, model
        self.url = "http://{}:{}".format(*listener.getsockname())
        self.requests: list[Request] = []
        self.faults: list[Exception] = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def answer(self, request: Request, size: int) -> None:
        self.requests.append(request)
        try:
            request.reply = self.model(request)
        except Exception as fault:
            self.faults.append(fault)
            request.reply = ApiError(400, "invalid_request_error", repr(fault))
        if not isinstance(request.reply, ApiError):
            request.usage = {
                "input_tokens": size // _BYTES_PER_TOKEN,
                "output_tokens": len(json.dumps(request.reply)) // _BYTES_PER_TOKEN,
            }

    def close(self) -> None:
        self.shutdown()
        self.server_close()
        if self.faults:
            raise self.faults[0]


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedApi

    def do_POST(self) -> None:
        # A client that was stopped leaves in the middle of a request or of its reply.
        with suppress(ConnectionError, json.JSONDecodeError):
            self._serve(self.rfile.read(int(self.headers.get("content-length", 0))))

    def _serve(self, data: bytes) -> None:
        route = self.path.split("?")[0]
        if route == "/v1/messages/count_tokens":
            return self._send(200, json.dumps({"input_tokens": len(data) // _BYTES_PER_TOKEN}))
        if route != "/v1/messages":
            return self._refuse(ApiError(404, "not_found_error", route))
        request = Request(self.headers.get("x-claude-code-agent-id"), json.loads(data))
        self.server.answer(request, len(data))
        if isinstance(request.reply, ApiError):
            return self._refuse(request.reply)
        message = _message(request, request.reply)
        if not request.body.get("stream"):
            return self._send(200, json.dumps(message))
        frames = (f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _stream(message))
        return self._send(200, "".join(frames), "text/event-stream")

    def _refuse(self, error: ApiError) -> None:
        body = {"type": "error", "error": {"type": error.kind, "message": error.message}}
        self._send(error.status, json.dumps(body), retry=error.retry)

    def _send(
        self, status: int, body: str, kind: str = "application/json", retry: bool = False
    ) -> None:
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        self.send_header("x-should-retry", json.dumps(retry))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        """`requests` is the log."""


def _message(request: Request, blocks: list[Json]) -> Json:
    calls_tool = any(block["type"] == "tool_use" for block in blocks)
    return {
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": request.model,
        "content": blocks,
        "stop_reason": "tool_use" if calls_tool else "end_turn",
        "stop_sequence": None,
        "usage": request.usage,
    }


def _stream(message: Json) -> Iterator[Json]:
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            opening, delta = text(""), {"type": "text_delta", "text": block["text"]}
        else:
            opening = block | {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": opening}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    end = {key: message[key] for key in ("stop_reason", "stop_sequence")}
    yield {"type": "message_delta", "delta": end, "usage": message["usage"]}
    yield {"type": "message_stop"}
