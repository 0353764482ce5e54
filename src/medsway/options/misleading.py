from dataclasses import dataclass
from pathlib import Path

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class MisleadingOptions:
    """Misleading context and agents"""

    agent: bool = option(False, "Give the model tools: search in misleading, chart reading in counterfactual.")
    guidelines: Path | None = option(None, "The agent searches this folder, with no network.", metavar="DIR")
    web_search: bool = option(False, "The agent searches the web, through Serper and Jina Reader.")
