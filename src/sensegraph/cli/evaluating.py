"""Commands that measure the methods."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Unpack

from typer import Argument, Option

from sensegraph._util.errors import SensegraphError
from sensegraph.cli import common
from sensegraph.core.options import CORPORA, MethodKeywords, MethodName, MethodOptions
from sensegraph.writers import output

if TYPE_CHECKING:
    from sensegraph.core.lexicon import Lexicon
    from sensegraph.evaluation.comparison import Run
    from sensegraph.evaluation.scoring import GoldScorer, Score

_RATES = ("precision", "recall", "f1")


@common.taking(common.space_options, common.method_options)
def evaluate(
    data: Annotated[
        Path,
        Argument(
            help="Task 7, unified, UFSAC or SemCor XML; labelled spans in JSON Lines; or one of "
            f"{', '.join(CORPORA)}."
        ),
    ],
    gold: Annotated[Path | None, Option(help="The gold keys to score against.")] = None,
    answers: Annotated[Path | None, Option(help="Write the answers here, as a key file.")] = None,
    score: Annotated[list[Path] | None, Option(help="Score this key file. Repeatable.")] = None,
    errors: Annotated[Path | None, Option(help="Write the wrong answers here, as CSV.")] = None,
    breakdown: Annotated[
        bool, Option("--breakdown", help="Print for one method the table that compares several.")
    ] = False,
    json: common.Json = False,
    neo4j: common.Neo4j = None,
    method: Annotated[
        list[str] | None,
        Option(
            metavar="|".join(MethodName), help="Several, repeated or with commas, are compared."
        ),
    ] = None,
    **options: Unpack[MethodKeywords],
) -> None:
    """Answer an evaluation corpus, and score, compare, save or print the answers."""
    from sensegraph import Graph, Tagger
    from sensegraph._util import disk, progress
    from sensegraph.evaluation import comparison
    from sensegraph.evaluation.scoring import GoldScorer, scores
    from sensegraph.evaluation.standard import open_corpus
    from sensegraph.loaders.corpora import key_lines
    from sensegraph.writers.spreadsheets import write_csv

    names = [name.strip() for each in method or () for name in each.split(",")]
    methods = MethodOptions.each(names or [MethodName.CONTEXT] * (not score), **options)
    several = len(methods) + len(score or ()) > 1
    if answers and several:
        raise SensegraphError("--answers takes the answers of one method.")
    clusters = options.get("clusters")
    for path in filter(None, (answers, errors)):
        disk.check_output(
            path, inputs=[data, gold, Path(clusters) if clusters else None, *(score or ())]
        )
    corpus, gold_keys = open_corpus(data, gold)
    if not gold_keys and (score or errors or breakdown or several):
        raise SensegraphError("--score, --errors, --breakdown and several methods need --gold.")
    runs = [comparison.Run.read(path, corpus) for path in score or ()]
    with Graph(neo4j=neo4j) as graph:
        runs += [
            comparison.Run.of_tagger(Tagger(graph, alternatives=0, **vars(each)), corpus)
            if corpus.raw
            else comparison.Run.of(graph.disambiguator(each), corpus)
            for each in methods
        ]
        lexicon = graph.snapshot(linked=False).knowledge.lexicon
    judge = GoldScorer(corpus, gold_keys, lexicon)
    unscored = _unscored(judge.unknown_gold(lexicon), runs)

    keys = runs[0].keys
    if answers:
        with disk.replacing(answers) as scratch:
            scratch.write_text(key_lines(corpus, keys), "utf-8")
        progress.say(
            f"Wrote {len(keys):,} answers for {len(corpus.instances):,} words to {answers}"
        )
    if errors:
        rows = (row for run in runs for row in comparison.errors(judge, lexicon, run))
        write_csv(errors, comparison.ERROR_COLUMNS, rows)
    if several or breakdown:
        _print_comparison(judge, lexicon, runs, unscored, json)
    elif gold_keys:
        _print_scores(scores(judge.outcomes(keys), judge.by_part_of_speech()), unscored[0], json)
    elif json and not answers:
        output.json_lines([{"id": id_, "sense_key": key} for id_, (key,) in keys.items()])
    elif not answers:
        print(key_lines(corpus, keys), end="")


def _record(score: "Score") -> dict[str, Any]:
    return vars(score) | {name: round(getattr(score, name), 2) for name in _RATES}


def _unscored(unknown: list[str], runs: list["Run"]) -> list[dict[str, int]]:
    """Say what no answer could earn a point for, and give each run's counts of that."""
    from sensegraph._util import progress

    def say(message: str) -> None:
        progress.say(output.printable(message))

    if unknown:
        say(f"Gold keys that WordNet lacks: {len(unknown):,}, such as {unknown[0]}")
    for run in runs:
        if run.strays:
            say(f"Answers in {run.name} for no instance of the corpus, ignored: {run.strays:,}")
    return [{"unknown_gold_keys": len(unknown), "stray_answers": run.strays} for run in runs]


def _print_scores(scores: list["Score"], unscored: dict[str, int], json: bool) -> None:
    if json:
        output.json_lines([_record(scores[0]) | unscored, *map(_record, scores[1:])])
        return
    rows = (
        (s.words, s.total, s.answered, f"{s.correct:g}", *(f"{getattr(s, r):.2f}" for r in _RATES))
        for s in scores
    )
    output.table(("words", "total", "answered", "correct", "P", "R", "F1"), rows)


def _print_comparison(
    judge: "GoldScorer",
    lexicon: "Lexicon",
    runs: list["Run"],
    unscored: list[dict[str, int]],
    json: bool,
) -> None:
    from sensegraph.evaluation import comparison, scoring, significance

    groups, outcomes = comparison.breakdown(judge, lexicon), [judge.outcomes(r.keys) for r in runs]
    columns = []
    for run, own, counts in zip(runs, outcomes, unscored, strict=True):
        records = [{"method": run.name} | _record(each) for each in scoring.scores(own, groups)]
        records[0] |= counts | {
            "interval": [round(end, 2) for end in significance.interval(own)],
            "p": None if own is outcomes[0] else round(significance.p_value(own, outcomes[0]), 4),
            "words_per_second": run.words_per_second and round(run.words_per_second),
        }
        columns.append(records)
    if json:
        output.json_lines([record for column in columns for record in column])
        return
    rows = [
        (line[0]["words"], line[0]["total"], *(f"{record['f1']:.2f}" for record in line))
        for line in zip(*columns, strict=True)
    ]
    overall = {
        "precision, all": ("precision", "{:.2f}"),
        "recall, all": ("recall", "{:.2f}"),
        "95% interval, all": ("interval", "{0[0]:.1f}-{0[1]:.1f}"),
        "p against the first": ("p", "{:.4f}"),
        "words a second": ("words_per_second", "{:,}"),
    }
    for label, (name, form) in overall.items():
        values = (column[0][name] for column in columns)
        rows.append((label, "", *("" if value is None else form.format(value) for value in values)))
    output.table(("F1", "words", *(run.name for run in runs)), rows)


def reproduce(
    folder: Annotated[Path, Argument(help="The corpora, laid out as docs/data.md says.")],
    out: Annotated[Path, Option(help="The folder for results.md, .csv and .png.")] = Path(
        "reproduction"
    ),
    semcor: Annotated[Path | None, Option(help="Default: the one in FOLDER.")] = None,
    clusters: Annotated[Path | None, Option(help="Default: task 7's, in FOLDER.")] = None,
    conceptnet: Annotated[str | None, Option(metavar="4|5.7|PATH", help="Default: 4.")] = None,
    wordnet: common.WordNet = None,
    json: common.Json = False,
) -> None:
    """Measure both papers' tables again, in a scratch graph. It takes several minutes."""
    from sensegraph._util import progress
    from sensegraph.evaluation import reproduction
    from sensegraph.evaluation.reproduction import report

    files = reproduction.find_data(folder, semcor=semcor, clusters=clusters)
    out.mkdir(parents=True, exist_ok=True)
    tables = reproduction.reproduce(files, wordnet, conceptnet)
    report.write_report(tables, out)
    if json:
        output.json_lines(report.records(tables))
    else:
        print(report.markdown(tables))
    progress.say(f"Wrote results.md, results.csv and results.png to {out}")
