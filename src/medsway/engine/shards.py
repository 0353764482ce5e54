"""Splitting a study by case. Every test puts a case in the same shard, so that they still share its first call."""

import re

from medsway.digests import digest
from medsway.errors import InputError


def parse_shard(text: str | None) -> dict[str, int] | None:
    if text is None:
        return None
    parts = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text.strip())
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise InputError(f"--shard {text} is not I/N with I from 1 to N. For the first of four, write --shard 1/4.")
    return {"number": int(parts[1]), "of": int(parts[2])}


def in_shard(case_id: str, shard: dict[str, int] | None) -> bool:
    return shard is None or int(digest(["shard", case_id]), 16) % shard["of"] == shard["number"] - 1
