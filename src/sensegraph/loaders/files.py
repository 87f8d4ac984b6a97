"""Reading users' files, with errors that name the place."""

from pathlib import Path

from sensegraph.errors import SensegraphError


def decode(data: bytes, name: str) -> str:
    """UTF-8 text, with a byte-order mark dropped and line ends untouched."""
    try:
        # UTF-16 without a byte-order mark would pass for UTF-8, but for its zero bytes.
        if (bad := data.find(b"\0")) < 0:
            return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        bad = error.start
    line = data.count(b"\n", 0, bad) + 1
    raise SensegraphError(f"{name}, line {line}: not UTF-8 text. Save it as UTF-8.")


def read_text(path: Path) -> str:
    return decode(path.read_bytes(), str(path))


def files_below(path: Path) -> list[Path]:
    """The file itself, or a folder's files in order of name, leaving out hidden ones."""
    if not path.is_dir():
        path.stat()  # a missing file is reported before any work is done
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    if not files:
        raise SensegraphError(f"The folder {path} holds no files.")
    return files
