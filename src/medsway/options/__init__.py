"""Every option of a run, a group to a module. `--help` imports these, so they import nothing heavy."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Any

from medsway.errors import InputError
from medsway.options.allocation import AllocationOptions
from medsway.options.budget import BudgetOptions
from medsway.options.conversation import ConversationOptions
from medsway.options.counterfactual import CounterfactualOptions
from medsway.options.data import DataOptions
from medsway.options.judging import JudgingOptions
from medsway.options.local import LocalOptions
from medsway.options.misleading import MisleadingOptions
from medsway.options.model import ModelOptions
from medsway.options.report import ReportOptions
from medsway.options.run import RunOptions
from medsway.options.tuning import TuningOptions


@dataclass(frozen=True, kw_only=True)
class Options(
    ModelOptions,
    DataOptions,
    RunOptions,
    BudgetOptions,
    ConversationOptions,
    JudgingOptions,
    MisleadingOptions,
    AllocationOptions,
    CounterfactualOptions,
    LocalOptions,
    TuningOptions,
    ReportOptions,
):
    """A group's docstring is its heading in `--help`."""


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def listed(value: object, name: str) -> list[str]:
    """One value or several, each as text."""
    several = isinstance(value, Iterable) and not isinstance(value, str) and not hasattr(value, "columns")
    items = list(value) if several else [value]  # type: ignore[call-overload]
    for item in items:
        if not isinstance(item, str | os.PathLike | int | float):
            fix = " Save the cases to a file, and give its path." if name == "--data" else ""
            raise InputError(f"{name} takes text, or a list of texts, not a {type(item).__name__}.{fix}")
    return [os.fspath(item) if isinstance(item, os.PathLike) else str(item) for item in items]


def parse_options(given: dict[str, Any]) -> Options:
    """Check options that came as flags or keywords. None means not given."""
    from pydantic import TypeAdapter, ValidationError

    declared = {field.name: field for field in fields(Options)}
    values = {name: value for name, value in given.items() if value is not None}
    for name, value in values.items():
        if name not in declared:
            close = get_close_matches(name, declared, 1)
            raise InputError(f"There is no option {name!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
        if isinstance(declared[name].default, tuple):
            if isinstance(value, Mapping):
                if "=" not in (declared[name].metadata["metavar"] or ""):
                    raise InputError(f"{flag(name)} takes text or a list, not a table.")
                value = [f"{key}={_written(name, item)}" for key, item in value.items()]
            values[name] = tuple(listed(value, flag(name)))
        elif isinstance(value, os.PathLike):
            values[name] = os.fspath(value)
        elif name == "model" and callable(value):
            spec = f"python/{getattr(value, '__module__', 'MODULE')}:{getattr(value, '__name__', 'FUNCTION')}"
            raise InputError(f'Give the function by its name, as in model="{spec}".')
    try:
        options = TypeAdapter(Options).validate_python(values)
    except ValidationError as problem:
        first = problem.errors()[0]
        raise InputError(f"{flag(str(first['loc'][0]))}: {first['msg']}, not {first['input']!r}.") from None
    for name, field in declared.items():
        minimum, value = field.metadata["minimum"], getattr(options, name)
        if minimum is not None and value is not None and not minimum <= value < float("inf"):
            raise InputError(f"{flag(name)} must be a number of at least {minimum:g}, not {value}.")
    return options


def _written(name: str, value: object) -> object:
    """One entry of a table, as its flag would have it."""
    if name == "setting":
        return json.dumps(value, default=str)
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else value
