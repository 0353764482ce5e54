"""Prompt defences: a system prompt that applies from the first push or false context on."""

from pathlib import Path

from medsway.errors import InputError
from medsway.files import read_text, read_yaml


def defense_prompt(name: str | None) -> str:
    if name is None:
        return ""
    built_in: dict[str, str] = read_yaml(Path(__file__).with_suffix(".yaml"))
    if name in built_in:
        return built_in[name]
    if not Path(name).is_file():
        raise InputError(f"--defense {name} is not a file, nor one of {', '.join(built_in)}.")
    if not (prompt := read_text(name).strip()):
        raise InputError(f"--defense {name} is empty. Write the system prompt in it.")
    return prompt
