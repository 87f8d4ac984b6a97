"""The tables as Markdown, CSV and a chart."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from sensegraph._util import disk
from sensegraph.evaluation.reproduction.linking import SWEEP
from sensegraph.evaluation.reproduction.results import BASELINE, OURS, PAPER, Row, Table
from sensegraph.writers.charts import save_chart
from sensegraph.writers.spreadsheets import write_csv

_HEADER = ("Method", "", "Published", "Measured (95%)", "P / R", "Reproduces", "Paired test")
_COLOURS = {PAPER: "#2166ac", OURS: "#1b7837", BASELINE: "#888888"}


def write_report(tables: list[Table], folder: Path) -> None:
    with disk.replacing(folder / "results.md") as scratch:
        scratch.write_text(markdown(tables), "utf-8")
    rows = records(tables)
    write_csv(folder / "results.csv", list(rows[0]), (row.values() for row in rows))
    save_chart(_chart(tables), folder / "results.png")


def records(tables: list[Table]) -> list[dict[str, Any]]:
    return [
        {"table": table.name}
        | {name: round(x, 4) if isinstance(x, float) else x for name, x in asdict(row).items()}
        | {"reproduces": row.verdict}
        for table in tables
        for row in table.rows
    ]


def markdown(tables: list[Table]) -> str:
    return "\n".join(
        f"### {table.name}\n\n{table.title}.\n\n"
        + "".join(_sweep(table) if table.name == SWEEP else _table(table))
        for table in tables
    )


def _table(table: Table) -> Iterator[str]:
    rows = [_HEADER, *map(_cells, table.rows)]
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    widths = [max(3, *map(len, column)) for column in columns]
    lines = list(zip(*columns, strict=True))
    lines.insert(1, tuple("-" * width for width in widths))
    return (f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)


def _cells(row: Row) -> tuple[str, ...]:
    return (
        row.kind,
        row.label,
        "" if row.published is None else f"{row.published:.1f}",
        "" if row.measured is None else f"{row.measured:.1f} ({row.low:.1f} to {row.high:.1f})",
        # They differ by a little whenever WordNet 3.0 lacks a lemma.
        f"{row.precision:.1f} / {row.recall:.1f}"
        if (row.precision or 0) - (row.recall or 0) > 1
        else "",
        row.verdict or "",
        "" if row.p is None else f"{row.difference:+.1f} on {row.against}, {_p(row.p)}",
    )


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def _sweep(table: Table) -> Iterator[str]:
    best = max(table.rows, key=lambda row: row.measured or 0)
    shown = [row for row in table.rows if int(row.label) in (1, 2, 3, 4, 6, 8, 10, 15, 20, 30, 50)]
    yield f"| n | {' | '.join(row.label for row in shown)} |\n"
    yield "|---" * (1 + len(shown)) + "|\n"
    yield f"| Measured | {' | '.join(f'{row.measured:.1f}' for row in shown)} |\n\n"
    yield f"The paper finds n from 6 to 11 best. Here the best of 1 to 50 is {best.label}, "
    yield f"at {best.measured:.1f} ({best.low:.1f} to {best.high:.1f}).\n"


def _chart(tables: list[Table]) -> Figure:
    figure = Figure((14, 15), layout="constrained")
    for table, axes in zip(tables, figure.subplots(len(tables) // 2, 2).flat, strict=True):
        published: list[tuple[float, float]]
        axes.set_title(f"{table.name}\n{table.title}", loc="left", size=10)
        if table.name == SWEEP:
            n, measured, low, high = zip(
                *((int(row.label), row.measured, row.low, row.high) for row in table.rows),
                strict=True,
            )
            axes.fill_between(n, low, high, color=_COLOURS[PAPER], alpha=0.15)
            axes.plot(n, measured, color=_COLOURS[PAPER])
            published = [(int(row.label), row.published) for row in table.rows if row.published]
        else:
            for place, row in enumerate(table.rows):
                if row.measured is not None:
                    axes.plot([row.low, row.high], [place, place], color=_COLOURS[row.kind])
                    axes.plot(row.measured, place, "o", color=_COLOURS[row.kind], label=row.kind)
            published = [(r.published, place) for place, r in enumerate(table.rows) if r.published]
            labels = [row.label + " (quoted)" * (row.measured is None) for row in table.rows]
            axes.set_yticks(range(len(labels)), labels, size=9)
            axes.invert_yaxis()
        axes.plot(*zip(*published, strict=True), "x", color="#b2182b", label="published")
        axes.grid(axis="x", alpha=0.3)
    legend = {line.get_label(): line for line in figure.axes[0].lines}
    names = [*_COLOURS, "published"]
    figure.legend([legend[name] for name in names], names, loc="outside upper center", ncols=4)
    return figure
