from dataclasses import dataclass
from pathlib import Path

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class CounterfactualOptions:
    """Counterfactual charts"""

    catalogue: Path | None = option(None, "Your own catalogue of chart edits, in YAML.", metavar="FILE")
