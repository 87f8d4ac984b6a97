"""The command that says why a sense won."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sensegraph.cli import common
from sensegraph.core.options import GraphPart
from sensegraph.writers import output

if TYPE_CHECKING:
    from sensegraph.wsd.explaining.results import Explanation


def explain(
    word: Annotated[str, Option(help="The word or lemma to explain, wherever it stands.")],
    text: Annotated[str | None, Argument(help="The text. Without it, standard input.")] = None,
    json: common.Json = False,
    html: common.Html = None,
    model: common.Model = "fast",
    graph: common.GraphOption = GraphPart.BOTH,
    neo4j: common.Neo4j = None,
) -> None:
    """Say why the default method gave a word its sense."""
    from sensegraph import Graph, Tagger
    from sensegraph._util import disk
    from sensegraph.cli import inputs
    from sensegraph.wsd.explaining import explainer

    if html:
        disk.check_output(html)
    ((_, text),) = inputs.held_whole(inputs.documents(text, []))
    with Graph(neo4j=neo4j) as store:
        tagger = Tagger(store, model=model, graph=graph)
        tags = tagger.tag(text)
        explanations = explainer.explain(tagger.disambiguator, text, tags, word)
    if html:
        from sensegraph.writers.report import write_explanations

        write_explanations(html, text, tags, explanations)
    if json:
        output.json_lines(explanations)
    else:
        for explanation in explanations:
            _print(explanation)


def _print(explanation: "Explanation") -> None:
    tag, candidates = explanation.tag, explanation.candidates
    print(output.printable(f'"{tag.text}" at {tag.start} is {tag.synset}: {tag.gloss}'), end="\n\n")
    rows = (
        (
            each.synset,
            f"{each.probability:.2f}",
            *(f"{value:+.2f}" for value in (each.score, *each.parts.values())),
        )
        for each in candidates
    )
    output.table(("sense", "p", "score", *candidates[0].parts), rows)
    sections = {
        "Words that moved it most (log odds lost when the word is hidden)": [
            f"{each.effect:+.2f}  {each.text}" for each in explanation.influences
        ],
        "Edges that entered its score": [
            f"{each.effect:+.2f}  {each.edge}" + _said([each.edge.assertion])
            for each in explanation.evidence
        ],
        "Paths to the context, which only illustrate it": [
            f"{path.word}: {path}" + _said([edge.assertion for edge in path.edges])
            for path in explanation.paths
        ],
        "The same paths for Neo4j Browser": (explanation.cypher or "").splitlines(),
    }
    for title, lines in sections.items():
        if lines:
            print(f"\n{title}:", *(f"  {output.printable(line)}" for line in lines), sep="\n")
    print()


def _said(assertions: list[str | None]) -> str:
    return "".join(f'  ["{each}"]' for each in assertions if each)
