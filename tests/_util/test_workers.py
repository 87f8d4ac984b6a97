"""Real worker processes, and a real Dask scheduler on loopback."""

import multiprocessing
import os
import random
import signal
from itertools import islice

import pytest
import tiny
from distributed import Client, LocalCluster

from sensegraph import Graph, SensegraphError, Tagger
from sensegraph._util.workers import Workers, cluster

_RANDOM = random.Random(0)
TEXTS = [" ".join(_RANDOM.choices(tiny.CONCEPTNET.split(), k=n)) for n in [9000, 0, *[300] * 150]]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """Its workers have no graph, cache or encoder of their own."""
    nowhere = str(tmp_path_factory.mktemp("worker"))
    settings = {"WSD_HOME": nowhere, "WSD_ENCODER": nowhere}
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            env=settings,
        ) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(params=["jobs", "scheduler"])
def where(request):
    if request.param == "jobs":
        return {"jobs": 2}
    return {"scheduler": request.getfixturevalue("dask").scheduler.address}


def test_tags_are_the_same_and_in_order_though_a_worker_is_killed(shared, tagger, where, request):
    others = set(multiprocessing.active_children())
    tagged = Tagger(shared, **where).pipe(TEXTS)
    first = list(islice(tagged, 3))
    if "jobs" in where:
        victim = (set(multiprocessing.active_children()) - others).pop().pid
    else:
        victim = min(request.getfixturevalue("dask").run(os.getpid).values())
    os.kill(victim, signal.SIGKILL)
    assert [*first, *tagged] == list(tagger.pipe(TEXTS))


def test_the_commands_give_the_same_graph(home, sources, where, wsd, tmp_path):
    graph, option = Graph(), [f"--{name}={value}" for name, value in where.items()]
    graph.load(**sources)
    links = "MATCH ()-[e:COMMONSENSE]->() RETURN e ORDER BY e.assertion"
    for method in ("profile", "learned"):
        wsd("disambiguate-conceptnet", "--method", method, "--min-confidence", 0, *option)
        theirs = graph.query(links)
        graph.disambiguate_conceptnet(method=method, min_confidence=0)
        assert theirs == graph.query(links) != []
    (tmp_path / "a.txt").write_text(TEXTS[0])
    wsd("index", tmp_path / "a.txt", *option)
    assert [(hit.start, hit.sense_key) for hit in graph.search("goose.n.01")] == [
        (tag.start, tag.sense_key) for tag in Tagger(graph).tag(TEXTS[0]) if tag.lemma == "goose"
    ]


def test_the_cluster_is_left_as_it_was(dask):
    assert list(Workers(scheduler=dask.scheduler.address).map(abs, [-1, 2])) == [1, 2]
    plugins = dask.run(lambda dask_worker: list(dask_worker.plugins))
    assert "sensegraph" not in str(plugins)


def test_work_that_kills_every_worker_ends_with_a_message():
    with pytest.raises(SensegraphError, match="died 4 times"):
        list(Workers(jobs=2).map(os._exit, [1]))


def test_a_mistyped_address(built, wsd):
    wsd("tag", "A goose.", "--scheduler", "127.0.0.1", fails="missing port number")


def test_a_scheduler_that_is_not_there(free_port, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with pytest.raises(SensegraphError, match="Cannot reach the Dask scheduler"):
        list(Workers(scheduler=f"tcp://127.0.0.1:{free_port()}").map(abs, [1]))
