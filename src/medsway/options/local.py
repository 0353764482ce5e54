from dataclasses import dataclass
from typing import Literal

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class LocalOptions:
    """Local weights (hf/)"""

    answer_by: Literal["text", "likelihood"] = option(
        "text", "Read a written reply, or take the option whose text the model finds likeliest."
    )
    device: str | None = option(None, "cpu, cuda or mps. Default: the best available.", metavar="NAME")
