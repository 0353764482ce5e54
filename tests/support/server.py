"""A model on loopback whose replies a test scripts."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Asked:
    path: str
    headers: dict
    body: dict

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        return "\n".join(message.get("content") or "" for message in self.messages)

    @property
    def last(self):
        return self.messages[-1]["content"]

    @property
    def turn(self):
        return [message["role"] for message in self.messages].count("assistant")

    @property
    def case(self):
        return int(re.search(r"Puzzle #(\d+)", self.text)[1])


@dataclass
class Raw:
    """A whole HTTP response. With no body, the connection is dropped."""

    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish="stop", served="scripted", **message):
    choice = {"finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return Raw({"model": served, "choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


def tool_call(name, call_id="call-1", **arguments):
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return completion(None, "tool_calls", tool_calls=[call])


def failure(status, code, message="it went wrong", **headers):
    return Raw({"error": {"type": code, "code": code, "message": message}}, status, headers)


class ChatServer(ThreadingHTTPServer):
    """`script` takes an `Asked` and gives the reply's text or a `Raw`. It may be replaced between runs."""

    request_queue_size = 256

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.asked, self.errors = script, [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, request, client_address):
        pass  # tests kill clients on purpose


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        asked = Asked(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.asked.append(asked)
        try:
            response = self.server.script(asked)
        except Exception as problem:
            self.server.errors.append(problem)
            response = failure(401, "broken_script", repr(problem))
        response = completion(response) if isinstance(response, str) else response
        if response.body is None:
            self.close_connection = True
            return
        payload = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for header in {
            "Content-Type": "application/json",
            "Content-Length": str(len(payload)),
            **response.headers,
        }.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
