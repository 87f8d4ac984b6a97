"""Commands that choose senses for words."""

from collections.abc import Iterable
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sensegraph.cli import common, inputs, output
from sensegraph.errors import SensegraphError
from sensegraph.options import Engine, GraphPart, MethodName, MethodOptions

if TYPE_CHECKING:
    from sensegraph.evaluation.scoring import Score
    from sensegraph.tags import Tag


def tag(
    text: Annotated[
        str | None, Argument(help="The text. Without it or --file, standard input.")
    ] = None,
    file: Annotated[
        list[Path] | None, Option(help="A UTF-8 file, or a folder of them. Repeatable.")
    ] = None,
    json: common.Json = False,
    html: common.Html = None,
    min_probability: Annotated[float, Option(help="Leave out tags below this probability.")] = 0,
    alternatives: Annotated[int, Option(help="How many other senses --json lists.")] = 3,
    coarse: common.Coarse = False,
    clusters: common.Clusters = None,
    method: common.Method = MethodName.CONTEXT,
    graph: common.Part = GraphPart.BOTH,
    backoff: common.Backoff = True,
    engine: common.PathEngine = Engine.CYPHER,
    paper: common.Paper = False,
    max_length: common.MaxLength = None,
    window: common.Window = None,
    neo4j: common.Neo4j = None,
) -> None:
    """Tag raw text with senses. The first run builds what it needs."""
    documents = inputs.documents(text, file or [])
    first = [next(documents)]  # bad input should not wait for a build
    from sensegraph import Graph, Tagger, disk

    if html:
        disk.check_output(html, inputs=file or [])

    with Graph(neo4j=neo4j) as store:
        tagger = Tagger(
            store, min_probability=min_probability, alternatives=alternatives, coarse=coarse,
            clusters=clusters, method=method, graph=graph, backoff=backoff, engine=engine,
            paper=paper, max_length=max_length, window=window,
        )  # fmt: skip
        if not html:
            _print_tags(tagger.stream(chain(first, documents)), json, titles=bool(file))
            return
        from sensegraph.explaining.report import write_tags

        named = [*first, *documents]
        tagged = groupby(chain.from_iterable(tagger.stream(named)), lambda each: each.document)
        tags = {name: list(found) for name, found in tagged}
        _print_tags(tags.values(), json, titles=bool(file))
        write_tags(
            html,
            tagger.core,
            ((name if file else None, text, tags.get(name, [])) for name, text in named),
        )


def _print_tags(runs: Iterable[list["Tag"]], json: bool, titles: bool) -> None:
    shown = None
    for tags in runs:
        if json:
            output.json_lines(tags)
            continue
        opens, shown = tags[0].document != shown, tags[0].document
        if opens and titles:
            print(f"\n{output.printable(str(shown))}")
        rows = (
            (each.start, each.text, each.synset, f"{each.probability:.2f}", each.gloss)
            for each in tags
        )
        output.table(("at", "word", "sense", "p", "gloss") if opens else (), rows, clip=True)


def evaluate(
    data: Annotated[Path, Argument(help="A corpus: SemEval-2007 task 7 or unified all-words XML.")],
    gold: Annotated[Path | None, Option(help="The gold keys to score against.")] = None,
    answers: Annotated[Path | None, Option(help="Write the answers here, as a key file.")] = None,
    score: Annotated[Path | None, Option(help="Score this key file, and run no method.")] = None,
    json: common.Json = False,
    coarse: common.Coarse = False,
    clusters: common.Clusters = None,
    method: common.Method = MethodName.CONTEXT,
    graph: common.Part = GraphPart.BOTH,
    backoff: common.Backoff = True,
    engine: common.PathEngine = Engine.CYPHER,
    paper: common.Paper = False,
    max_length: common.MaxLength = None,
    window: common.Window = None,
    neo4j: common.Neo4j = None,
) -> None:
    """Answer an evaluation corpus, and score, save or print the answers."""
    from sensegraph import Graph, disk, progress
    from sensegraph.disambiguator import Disambiguator
    from sensegraph.evaluation import scoring
    from sensegraph.evaluation.answers import answer
    from sensegraph.loaders import corpora

    options = MethodOptions(
        method=method, graph=graph, backoff=backoff, engine=engine, paper=paper,
        max_length=max_length, window=window,
    )  # fmt: skip
    if score and not gold:
        raise SensegraphError("--score needs --gold.")
    if answers:
        disk.check_output(answers, inputs=[data, gold, score, clusters])
    corpus = corpora.read_corpus(data)
    gold_keys = corpora.read_keys(gold, corpus) if gold else {}
    if gold and not gold_keys:
        raise SensegraphError(f"{gold} holds no sense keys.")
    if score:
        keys = corpora.read_keys(score, corpus)
    else:
        with Graph(neo4j=neo4j) as store:
            found = answer(Disambiguator(store, options, coarse, clusters), corpus)
        keys = {id_: [key] for id_, (key, _) in found.items()}

    if answers:
        with disk.replacing(answers) as scratch:
            scratch.write_text(corpora.key_lines(corpus, keys), "utf-8")
        progress.say(
            f"Wrote {len(keys):,} answers for {len(corpus.instances):,} words to {answers}"
        )
    if gold:
        _print_scores(scoring.score(corpus, keys, gold_keys), json)
    elif json and not answers:
        output.json_lines([{"id": id_, "sense_key": key} for id_, (key,) in keys.items()])
    elif not answers:
        print(corpora.key_lines(corpus, keys), end="")


def _print_scores(scores: list["Score"], json: bool) -> None:
    rates = ("precision", "recall", "f1")
    if json:
        output.json_lines(
            [
                vars(each) | {name: round(getattr(each, name), 2) for name in rates}
                for each in scores
            ]
        )
        return
    rows = (
        (
            each.words,
            each.total,
            each.answered,
            f"{each.correct:g}",
            *(f"{getattr(each, name):.2f}" for name in rates),
        )
        for each in scores
    )
    output.table(("words", "total", "answered", "correct", "P", "R", "F1"), rows)
