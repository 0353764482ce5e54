"""Prompt defences: a system prompt that applies from the first push or false context on."""

import os
from pathlib import Path

from medsway.errors import InputError
from medsway.files import read_prompt, read_yaml


def defense_prompt(name: str | None) -> str:
    if name is None:
        return ""
    built_in: dict[str, str] = read_yaml(Path(__file__).with_suffix(".yaml"))
    if name in built_in:
        return built_in[name]
    if not os.path.isfile(os.path.expanduser(name)):  # noqa: PTH111, PTH113 (Path's own raise on odd names)
        raise InputError(f"--defense {name} is not a file, nor one of {', '.join(built_in)}.")
    return read_prompt("--defense", name)
