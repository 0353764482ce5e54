"""Reading a user's small text files, and writing ours so that a crash leaves the old one whole."""

import codecs
import errno
import json
import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from medsway.errors import InputError

SMALL_FILE_BYTES = 2_000_000
_GIVEN_TWICE = "is given twice, so the first would be lost. Rename or remove one."
_GUESS_BYTES = 1_000_000
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_WESTERN = ("cp1252", "mac_roman", "cp850")
_USUAL = frozenset("°µ±×÷²³½¼¾≥≤‘’“”–—…•·®™€£\xa0àáâãäåæçèéêëíîïñóôõöøúüßÄÖÜÉÅ¿")


def encoding_of(raw: bytes, name: object) -> str:
    """A name that starts with "utf" is certain. Any other is a guess."""
    if raw.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = raw[:4096:2].count(0), raw[1:4096:2].count(0)
    if max(even, odd) > 4 * min(even, odd) + len(raw[:4096]) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        raw.decode("utf-8")
    except UnicodeDecodeError as problem:
        salvaged = raw[:_GUESS_BYTES].decode("utf-8", "replace")
        damaged = salvaged.count("\ufffd")
        if len(_NOT_ASCII.findall(salvaged)) > 3 * damaged or raw.startswith(codecs.BOM_UTF8):
            line = raw.count(b"\n", 0, problem.start) + 1
            raise InputError(
                f"{name}, line {line}: a damaged character in text that is otherwise UTF-8. Retype it and save again."
            ) from None
        start = raw.rfind(b"\n", 0, problem.start) + 1
        return _guess_encoding(raw[start : start + _GUESS_BYTES])
    return "utf-8-sig"


def _guess_encoding(raw: bytes) -> str:
    lines = b"\n".join(line for line in raw.splitlines()[:-1] or [raw] if not line.isascii())
    runs = re.findall(rb"[\x80-\xff]+", lines)
    if sum(len(run) == 1 for run in runs) * 2 < sum(map(len, runs)):
        # Detectors confuse short Chinese texts with Korean, so text that is all common Chinese is settled first.
        with suppress(UnicodeError):
            lines.decode("gb2312")
            return "gb18030"
        from charset_normalizer import from_bytes

        if guess := from_bytes(lines, cp_isolation=["gb18030", "cp950", "cp932", "cp1251", "cp1252"]).best():
            return guess.encoding
    # A few accents and symbols among ASCII give a detector too little to go on.
    high = b"".join(runs)
    return max(_WESTERN, key=lambda name: sum(char in _USUAL for char in high.decode(name, "replace")))


def decode(raw: bytes, name: object, encoding: str | None = None) -> str:
    """Text in any common encoding, with Unix line ends."""
    try:
        text = raw.decode(encoding or encoding_of(raw, name)).rstrip("\0\x1a")
    except UnicodeDecodeError:
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name} is not text, or is damaged: line {line} holds a NUL byte. Save it again as UTF-8.")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def read_bytes(path: str | Path, limit: int) -> bytes:
    too_large = InputError(f"{path} is larger than the limit of {limit / 1e6:g} MB. Shorten or split it.")
    try:
        with Path(os.path.expanduser(path)).open("rb") as file:  # noqa: PTH111 (Path's own raises on "~draft.csv")
            if os.fstat(file.fileno()).st_size > limit:
                raise too_large
            raw = file.read(limit + 1)  # a pipe has no size
    except OSError as problem:
        raise InputError(f"Cannot read {path}: {problem.strerror}. Check the path.") from None
    if len(raw) > limit:
        raise too_large
    return raw


def read_text(path: str | Path, limit: int = SMALL_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def read_prompt(flag: str, path: str | Path) -> str:
    if " " in str(path) and not os.path.exists(os.path.expanduser(path)):  # noqa: PTH110, PTH111 (raise on odd names)
        raise InputError(f"{flag} takes a file, and there is none named {str(path)!r}. Save the prompt in one.")
    if not (prompt := read_text(path).strip()):
        raise InputError(f"{flag} {path} is empty. Write the system prompt in it.")
    return prompt


def read_yaml(path: str | Path) -> Any:
    import yaml

    text = read_text(path)
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError):  # YAML refuses JSON's surrogate pairs, and tabs
            return json.loads(text, object_pairs_hook=partial(_without_repeats, path))
    loader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)(text)

    def mapping(node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value != "<<":
                if key.value in seen:
                    raise InputError(f"{path}, line {key.start_mark.line + 1}: {key.value!r} {_GIVEN_TWICE}")
                seen.add(key.value)
        return type(loader).construct_mapping(loader, node, deep)

    loader.construct_mapping = mapping
    try:
        return loader.get_single_data()
    except yaml.YAMLError as problem:
        mark = getattr(problem, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        cause = getattr(problem, "problem", None) or "not YAML"
        fix = "Remove the ``` lines." if "```" in text else "Indent with spaces, and quote text that holds a colon."
        raise InputError(f"{path}{place}: {cause}. {fix}") from None


def _without_repeats(path: object, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"{path}: {key!r} {_GIVEN_TWICE}")
    return dict(pairs)


def write_whole(path: Path, content: str | bytes | Iterable[str]) -> None:
    """Replace a file in one step, or not at all."""
    real = Path(os.path.realpath(path))  # a link stays a link
    if real.name == "journal.sqlite":  # paid replies, which no command's output may replace
        raise InputError(f"{path} is the name of a run's journal. Choose another.")
    draft = real.parent / f".{real.name}.{os.getpid()}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        in_place = path.is_fifo() or path.is_char_device()  # such as /dev/null, which must not be replaced
        with (path if in_place else draft).open("wb") as file:
            for part in [content] if isinstance(content, str | bytes) else content:
                file.write(part if isinstance(part, bytes) else part.encode("utf-8", "replace"))
        if not in_place:
            draft.replace(real)
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"Cannot write {path}: part of that path is a file. Choose another place.") from None
    except OSError as problem:
        fix = "Free some space or choose" if problem.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else "Choose"
        raise InputError(f"Cannot write {path}: {problem.strerror}. {fix} another place, then try again.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
