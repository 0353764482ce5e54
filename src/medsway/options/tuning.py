from dataclasses import dataclass
from pathlib import Path

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class TuningOptions:
    """Trained defences (hf/)"""

    adapter: Path | None = option(None, "A PEFT adapter to load, such as `medsway train` writes.", metavar="DIR")
    steer: Path | None = option(None, "A steering vector from `medsway probe`.", metavar="FILE")
