"""The largest input that is taken. docs/limits.md states these for users."""

from sensegraph._util.errors import SensegraphError

LINE = 20_000_000  # characters in a line of a table, a record, or a run without a space
WHOLE_FILE = 200_000_000  # characters in a file that has to be held whole
UNPACKED = 500_000_000  # bytes read out of a zip or tar file
PACKING_RATIO = 200  # of a dump that unpacks to more than UNPACKED; ConceptNet 5.7 has about 20
DUMP_LINES = 100_000_000  # ConceptNet 5.7 has 34 million
ASSERTIONS = 10_000_000  # English rows in a dump; ConceptNet 5.7 has 3.4 million


def check(size: int, limit: int, what: str, unit: str = "characters") -> None:
    if size > limit:
        raise SensegraphError(f"{what} is over the limit of {limit:,} {unit}.")


def within(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise SensegraphError(f"--{name} must be from {low} to {high}, not {value}.")
