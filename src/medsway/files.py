"""Reading a user's small text files, and writing ours so that a crash leaves the old one whole."""

import codecs
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from medsway.errors import InputError

SMALL_FILE_BYTES = 2_000_000


def decode(raw: bytes, name: object) -> str:
    """Text in any common encoding, with Unix line ends."""
    if raw.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    else:
        encoding = "utf-8-sig"
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        guess = from_bytes(raw, cp_isolation=["cp1252", "gb18030"]).best()
        if guess is None:
            raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.") from None
        text = str(guess)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str | Path, limit: int = SMALL_FILE_BYTES) -> str:
    try:
        with Path(path).expanduser().open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as problem:
        raise InputError(f"Cannot read {path}: {problem.strerror}. Check the path.") from None
    if len(raw) > limit:
        raise InputError(f"{path} is larger than the limit of {limit / 1e6:g} MB. Shorten or split it.")
    return decode(raw, path)


def read_yaml(path: str | Path) -> Any:
    import yaml

    try:
        return yaml.load(read_text(path), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as problem:
        mark = getattr(problem, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        cause = getattr(problem, "problem", None) or "not YAML"
        raise InputError(f"{path}{place}: {cause}. Indent with spaces, and quote text that holds a colon.") from None


def write_whole(path: Path, content: str | bytes | Iterable[str]) -> None:
    """Replace a file in one step, or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            for part in [content] if isinstance(content, str | bytes) else content:
                file.write(part if isinstance(part, bytes) else part.encode("utf-8", "replace"))
        draft.replace(path)
    except OSError as problem:
        raise InputError(
            f"Cannot write {path}: {problem.strerror}. Free some space or choose another place, then try again."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
