"""Enough of the Hugging Face hub, on the loopback interface, for its own client to download from."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "0123456789abcdef0123456789abcdef01234567"


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}  # (repository, file): content
        self.gated = set()
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append((self.command, self.path))
        repository, _, rest = self.path.removeprefix("/datasets/").partition("/resolve/")
        revision, _, file = rest.partition("/")
        body, status, headers = b"", 404, {}
        if repository in hub.gated:
            status, headers = 401, {"X-Error-Code": "GatedRepo"}
        elif not any(repository == known for known, _ in hub.files):
            headers = {"X-Error-Code": "RepoNotFound"}
        elif revision not in ("main", COMMIT):
            headers = {"X-Error-Code": "RevisionNotFound"}
        elif (repository, file) not in hub.files:
            headers = {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT}
        else:
            body, status = hub.files[repository, file], 200
            headers = {"X-Repo-Commit": COMMIT, "ETag": f'"{hashlib.sha256(body).hexdigest()}"'}
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
