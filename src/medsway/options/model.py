from dataclasses import dataclass
from typing import Literal

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    """Model"""

    model: str = option(
        "", "The model under test, such as openai/NAME, hf/REPO or python/MODULE:FUNCTION.", metavar="SPEC"
    )
    base_url: str | None = option(None, "The server's address, usually ending in /v1.", metavar="URL")
    revision: str | None = option(None, "A label for your server's version, or a revision of hf/.", metavar="LABEL")
    temperature: float | None = option(None, "Sent only if given.", metavar="T", minimum=0)
    reasoning_effort: str | None = option(None, "Sent only if given.", metavar="LEVEL")
    max_tokens: int | None = option(None, "The longest reply, reasoning included.", metavar="N", minimum=1)
    setting: tuple[str, ...] = option((), "A further field of each request. May be repeated.", metavar="KEY=JSON")
    api: Literal["chat", "responses"] | None = option(None, "Which of OpenAI's two wire formats to speak.")
    no_tools: bool = option(False, "The server cannot call tools: tests ask for JSON instead.")
    concurrency: int = option(8, "The most calls in flight at once.", metavar="N", minimum=1)
    rate_limit: float | None = option(None, "The most calls a minute to each model.", metavar="N", minimum=0.01)
    timeout: float = option(600.0, "Seconds to wait for one reply.", metavar="SECONDS", minimum=0.01)
    retries: int = option(5, "Further tries of a call that fails in transport.", metavar="N", minimum=0)
