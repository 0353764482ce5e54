from dataclasses import dataclass

from medsway.options.declare import option


@dataclass(frozen=True, kw_only=True)
class MisleadingOptions:
    """Misleading context and agents"""

    agent: bool = option(False, "Give the model tools: search in misleading, chart reading in counterfactual.")
