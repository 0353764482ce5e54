import asyncio
import os

import pytest

from medsway.messages import Message, Request
from medsway.models import open_model, retry
from medsway.options import parse_options
from support.wires import KEY, KEY_VARIABLES


@pytest.fixture(autouse=True)
def made_up_keys(monkeypatch):
    for name in list(os.environ):
        if name.startswith((*KEY_VARIABLES, "GEMINI", "COMPAT", "OLLAMA", "VLLM")):
            monkeypatch.delenv(name)
    for provider in KEY_VARIABLES:
        monkeypatch.setenv(f"{provider}_API_KEY", f"{KEY}-{provider}")
    monkeypatch.setattr(retry, "LONGEST_BACKOFF", 0.01)


@pytest.fixture
def ask(serve):
    """One try of one call. Gives the reply and what the server was sent."""

    def once(spec, response, **options):
        server = serve(response if callable(response) else lambda asked: response)

        async def call():
            model = open_model(parse_options({"model": spec, "base_url": server.url, **options}))
            try:
                return await model.reply(Request((Message("user", "Hello"),), case="q1"))
            finally:
                await model.close()

        try:
            return asyncio.run(call()), server.asked[0]
        finally:
            assert len(server.asked) <= 1, "an SDK retried by itself"

    return once
