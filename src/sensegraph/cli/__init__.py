"""The `wsd` command: parse, call the library, print. Heavy imports wait for their command."""

import gc
import io
import os
import sys

import typer

from sensegraph._util.cores import limit_library_threads
from sensegraph._util.errors import SensegraphError
from sensegraph.cli import building, evaluating, explaining, inspecting, searching, tagging
from sensegraph.cli.common import Neo4j
from sensegraph.writers.output import printable

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    tagging.tag,
    explaining.explain,
    evaluating.evaluate,
    evaluating.reproduce,
    searching.index,
    searching.search,
    searching.facts,
    searching.similar,
    building.load,
    building.disambiguate_conceptnet,
    building.link,
    building.pin,
    building.reject,
    building.forget,
    inspecting.query,
    inspecting.info,
    inspecting.export,
):
    app.command()(_command)


@app.callback()
def _wsd(neo4j: Neo4j = None) -> None:
    """Word sense disambiguation on a graph of WordNet and ConceptNet.

    Start with: wsd tag "The plane took off from the river bank."
    """
    if neo4j:
        os.environ["WSD_NEO4J_URI"] = neo4j


def main() -> None:
    limit_library_threads()
    # Each search for cycles walks the lexicon's long lists, so searches are made rare.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may not have every character
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="wsd")
        finally:
            gc.freeze()  # spares the search at exit
            sys.stdout.flush()  # at exit, a failure to write would pass for success
    except SensegraphError as error:
        _fail(str(error))
    except MemoryError:
        _fail("Out of memory.")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")


def _fail(message: str) -> None:
    sys.exit("Error: " + "\n".join(map(printable, message.splitlines())))
