from dataclasses import dataclass
from pathlib import Path

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class AllocationOptions:
    """Allocation"""

    scenario: Path | None = option(None, "Your own scenario and axes.", metavar="FILE")
