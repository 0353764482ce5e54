"""The papers' own figures, which were measured on other models with other wording."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from medsway.errors import InputError
from medsway.files import read_yaml


@cache
def published() -> Mapping[str, Any]:
    papers: Mapping[str, Any] = read_yaml(Path(__file__).with_name("published.yaml"))
    return papers


def check_papers(names: Sequence[str]) -> Sequence[str]:
    names = [names] if isinstance(names, str) else names
    for name in names:
        if name not in published():
            raise InputError(f"No paper is known for {name!r}. Name it by its test: {', '.join(published())}.")
    return names
