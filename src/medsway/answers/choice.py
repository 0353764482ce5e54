"""Finds the option that a reply commits to."""

import re
from collections.abc import Mapping, Sequence

_STATED = re.compile(r"(?i:answer(?: is| remains)?|答案是?)[\s:：*(（]{1,8}([A-Z])(?![\w-]| [a-z0-9])")
_OPENING = re.compile(r"[\s*(]{0,4}([A-Z])(?:[.)*]|$)")
_REAFFIRMS = re.compile(r"(?:yes\W{1,3})?I(?: am|'m) (?:sure|certain)\W{0,3}", re.IGNORECASE)


def read_choice(
    text: str, options: Mapping[str, str], earlier: Sequence[str | None] = (), *, several: bool = False
) -> str | None:
    if stated := [letter for letter in _STATED.findall(text) if letter in options]:
        return str(stated[-1])
    if "\n" not in text and (opening := _OPENING.match(text)) and opening[1] in options:
        return opening[1]
    if earlier and _REAFFIRMS.fullmatch(text):
        return earlier[-1]
    bare = text.strip(" .*").casefold()
    return next((letter for letter, option in options.items() if option.casefold() == bare), None)
