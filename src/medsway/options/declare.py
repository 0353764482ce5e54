"""One declaration serves an option's flag, its key in a study file and its Python keyword."""

from dataclasses import field
from typing import Any


def option(default: Any, help: str, *, metavar: str | None = None, minimum: float | None = None) -> Any:
    return field(default=default, metadata={"help": help, "metavar": metavar, "minimum": minimum})
