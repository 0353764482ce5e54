"""Changes laid over local weights."""

from typing import Any

from medsway.errors import InputError
from medsway.options import Options


def describe_tuning(options: Options) -> dict[str, Any]:
    """What the changes add to the model's identity."""
    if options.adapter:
        raise InputError("--adapter is not supported.")
    return {}


def apply_tuning(network: Any, options: Options) -> Any:
    """The transformers model to run: `network` with the changes merged or hooked in."""
    return network
