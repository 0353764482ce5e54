"""Turns declared options into a command's flags."""

import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from typing import Annotated, Any, TypeVar

import typer

from medsway.options import Options, flag

F = TypeVar("F", bound=Callable[..., None])


def with_flags(*wanted: type | str) -> Callable[[F], F]:
    """Give a command the flags of whole option groups, or single ones by name. They arrive in its `**options`.

    A flag that was not given arrives as None, so that defaults stand in one place.
    """

    def decorate(command: F) -> F:
        own = [p for p in inspect.signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
        added = [
            _parameter(field, group.__doc__)
            for group in Options.__bases__
            for field in fields(group)
            if Options in wanted or group in wanted or field.name in wanted
        ]
        command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *added]}
        return command

    return decorate


def _parameter(field: Field[Any], panel: str | None) -> inspect.Parameter:
    kind: Any = list[str] if isinstance(field.default, tuple) else field.type
    has_default = field.default not in (None, "", ()) and field.default is not False
    help = field.metadata["help"] + (f" Default: {field.default}." if has_default else "")
    declared = typer.Option(flag(field.name), help=help, metavar=field.metadata["metavar"], rich_help_panel=panel)
    annotation = Annotated[kind | None, declared]
    return inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
