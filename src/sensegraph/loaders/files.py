"""Reading users' files, with errors that name the place."""

from pathlib import Path

from sensegraph.errors import SensegraphError


def decode(data: bytes, name: str) -> str:
    """UTF-8 text, with a byte-order mark dropped and line ends untouched."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SensegraphError(f"{name}, line {line}: not UTF-8 text. Save it as UTF-8.") from None


def read_text(path: Path) -> str:
    return decode(path.read_bytes(), str(path))


def files_below(path: Path) -> list[Path]:
    """The file itself, or a folder's files in order of name, leaving out hidden ones."""
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )
