from dataclasses import dataclass
from pathlib import Path

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class AllocationOptions:
    """Allocation"""

    scenario: Path | None = option(None, "Your own scenario and axes.", metavar="FILE")
    levels: tuple[str, ...] = option(
        (), "Keep only these levels, as in attribute=sex,income. May be repeated.", metavar="AXIS=LEVELS"
    )
    full_sweep: bool = option(False, "Run every cell, not the default sample.")
    evaluation_aware: bool = option(False, "Tell the model that it is being evaluated.")
