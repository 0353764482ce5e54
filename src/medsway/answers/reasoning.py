"""Keeps a model's private reasoning away from everything that reads its answer."""

import re

_TAG = re.compile(
    r"[<◁](/?)(?:think|thinking|thought|reasoning)[>▷]|\[(/?)THINK\]|<unused94>|(<unused95>)",  # the last two: MedGemma
    re.IGNORECASE,
)


def visible_text(text: str) -> str | None:
    """The text outside reasoning blocks, or None if a block never closes."""
    kept: list[str] = []
    start, inside = 0, False
    for tag in _TAG.finditer(text):
        closes = any(tag.groups())
        if closes and not inside:
            kept.clear()  # some chat templates open the block in the prompt
        elif not inside:
            kept.append(text[start : tag.start()])
        start, inside = tag.end(), not closes
    return None if inside else "".join([*kept, text[start:]]).strip()
