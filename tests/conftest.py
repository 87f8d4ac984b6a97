import hashlib
import importlib.metadata
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import neo4j
import pytest
import tiny
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from sensegraph import Graph, Tagger
from sensegraph.loaders.downloads import Download

ROOT = Path(__file__).parents[1]
PASSWORD = 'a "test" pass\\word'

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)  # fmt: skip
settings.load_profile("seeded")


def program(name):
    """Its path. Without it a test is skipped, except under CI."""
    missing = pytest.fail if os.environ.get("CI") else pytest.skip
    return shutil.which(name) or missing(f"{name} is not installed")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run only the tests on the full data")
    parser.addoption("--kills", type=int, default=1, help="how often each writer is killed")


def pytest_collection_modifyitems(config, items):
    items[:] = [
        item for item in items if ("full" in item.fixturenames) == config.getoption("--full")
    ]


@pytest.fixture(scope="session")
def full():
    """The user's own graph with the default sources, as `make run` builds it."""
    with Graph() as graph:
        yield graph


@pytest.fixture(autouse=True)
def _own_settings(request, monkeypatch, tmp_path):
    """No test on small data may reach the user's graph or server."""
    if "full" not in request.fixturenames:
        for name in ("WSD_NEO4J_URI", "NEO4J_DATABASE", "NEO4J_USERNAME"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("WSD_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("NEO4J_PASSWORD", PASSWORD)


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    return {
        "wordnet": tiny.write_wordnet(folder / "wordnet"),
        "conceptnet": tiny.write_conceptnet(folder / "conceptnet.graph"),
    }


@pytest.fixture(scope="session")
def shared(sources, tmp_path_factory):
    """A loaded and linked embedded graph, for tests that change nothing."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("WSD_NEO4J_URI", raising=False)
        graph = Graph(home=tmp_path_factory.mktemp("shared"))
    graph.load(**sources)
    graph.disambiguate_conceptnet(min_confidence=0)
    return graph


@pytest.fixture(scope="session")
def lexicon(shared):
    return shared.snapshot(linked=False).knowledge.lexicon


@pytest.fixture
def built(shared, monkeypatch, _own_settings):
    """Make the shared graph the user's."""
    monkeypatch.setenv("WSD_HOME", str(shared.home.root))


@pytest.fixture(scope="session")
def tagger(shared):
    return Tagger(shared)


@pytest.fixture(scope="session")
def semcor(tmp_path_factory):
    return tiny.write_semcor(tmp_path_factory.mktemp("semcor") / "semcor.zip")


@pytest.fixture
def serve(tmp_path):
    """Put a file on a local web server, and give the download of it."""
    folder = tmp_path / "served"
    folder.mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:

        def publish(name, data):
            (folder / name).write_bytes(data)
            url = f"http://127.0.0.1:{server.server_port}/{name}"
            return Download(name, hashlib.sha256(data).hexdigest(), url)

        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield publish
        server.shutdown()


@pytest.fixture
def home(shared, tmp_path):
    """An empty WSD_HOME, but for the compiled encoders, which take a second to make."""
    (tmp_path / "home" / "cache").mkdir(parents=True)
    (tmp_path / "home" / "cache" / "encoders").symlink_to(shared.home.cache / "encoders")
    return tmp_path / "home"


@pytest.fixture(scope="session")
def free_port():
    def find():
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            return probe.getsockname()[1]

    return find


@pytest.fixture(scope="session")
def neo4j_local(free_port):
    """Gives a server of its own in a folder, and a way to run scripts/neo4j-local on it."""
    program("java")
    program("mvn")

    @contextmanager
    def server(folder):
        port = free_port()
        settings = {
            "NEO4J_LOCAL_DIR": str(folder),
            "NEO4J_LOCAL_PORT": str(port),
            "NEO4J_PASSWORD": PASSWORD,
        }

        def run(*arguments, cwd=None):
            command = [ROOT / "scripts" / "neo4j-local", *arguments]
            subprocess.run(command, env=os.environ | settings, cwd=cwd, check=True)

        try:
            yield f"bolt://127.0.0.1:{port}", run
        finally:
            run("stop")

    return server


@pytest.fixture(scope="session")
def _server(neo4j_local, tmp_path_factory):
    with neo4j_local(tmp_path_factory.mktemp("neo4j")) as (uri, run):
        run("start")
        yield uri


@pytest.fixture
def server(_server, monkeypatch):
    """The URI of an empty Neo4j database, which `Graph()` and `wsd` then use."""
    with neo4j.GraphDatabase.driver(_server, auth=("neo4j", PASSWORD)) as driver:
        driver.execute_query("MATCH (n) DETACH DELETE n")
    monkeypatch.setenv("WSD_NEO4J_URI", _server)
    return _server


@pytest.fixture(params=["embedded", "neo4j"])
def empty(request, home):
    if request.param == "neo4j":
        request.getfixturevalue("server")
    with Graph() as graph:
        yield graph


@pytest.fixture
def graph(empty, sources):
    """A loaded and linked graph in each store."""
    empty.load(**sources)
    empty.disambiguate_conceptnet(min_confidence=0)
    return empty


KILLED = """
import os, signal, sys
from sensegraph import Graph, Tagger
from sensegraph.cypher.embedded_session import EmbeddedSession
from sensegraph.cypher.server_session import ServerSession

for session in (EmbeddedSession, ServerSession):
    for name in ("insert", "update"):
        def write(self, table, rows, original=getattr(session, name)):
            original(self, table, rows)
            if table.name == sys.argv[1]:
                os.kill(os.getpid(), signal.SIGKILL)
        setattr(session, name, write)
"""


@pytest.fixture
def killed_after():
    """Run a statement in a process that is killed once it has written to a table."""

    def run(table, statement):
        done = subprocess.run([sys.executable, "-c", KILLED + statement, table], check=False)
        assert done.returncode == -signal.SIGKILL

    return run


@pytest.fixture
def browser():
    """A page in headless Chromium."""
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        chromium = playwright.chromium.launch(executable_path=program("chromium"), args=quiet)
        yield chromium.new_page()
        chromium.close()


@pytest.fixture
def run_wsd():
    """Run the command as a user does."""

    def run(*arguments, stdin=b"", **options):
        command = [sys.executable, "-m", "sensegraph", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, check=False, **options)

    return run


@pytest.fixture
def wsd(run_wsd):
    """The same, but it must succeed or, with `fails`, fail with that message."""

    def run(*arguments, fails=None, **options):
        done = run_wsd(*arguments, **options)
        errors = done.stderr.decode()
        assert "Traceback" not in errors, errors
        assert (done.returncode != 0) == (fails is not None), errors
        assert (fails or "") in errors
        return errors if fails else done.stdout.decode()

    return run


@pytest.fixture
def newest_ladybug():
    if importlib.metadata.version("ladybug").startswith("0.17."):
        pytest.skip("needs the newest ladybug")


@pytest.fixture
def read_only():
    """Make a folder read-only, and give the prefix of a command that obeys that, even as root."""
    folders = []

    def protect(folder):
        folders.append(folder)
        subprocess.run(["chmod", "-R", "a-w", folder], check=True)
        dropped = "--bounding-set=-dac_override", "--inh-caps=-dac_override"
        return [program("setpriv"), *dropped] if os.geteuid() == 0 else []

    yield protect
    for folder in folders:
        subprocess.run(["chmod", "-R", "u+w", folder], check=True)
