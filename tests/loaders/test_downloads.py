import gzip
import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sensegraph import Graph, SensegraphError
from sensegraph.loaders import downloads

BODY = gzip.compress(b"x\t/r/UsedFor\t/c/en/plane\t/c/en/fly\t{}\n")


@pytest.fixture
def site(monkeypatch):
    """A local file server and package index. `cuts` is how many answers stop halfway."""
    monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            listing = self.path.startswith("/simple/")
            body = b'<a href="/thing-1.0.tar.gz">thing-1.0.tar.gz</a>' if listing else BODY
            self.send_response(200)
            self.send_header("Content-Type", "text/html" if listing else "application/gzip")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            server.cuts -= 1
            self.wfile.write(body[:10] if server.cuts >= 0 else body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.cuts, server.url = 0, f"http://127.0.0.1:{server.server_port}"
        server.file = downloads.Download(
            "dump.gz", hashlib.sha256(BODY).hexdigest(), f"{server.url}/dump.gz"
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_an_interrupted_download_leaves_nothing_and_the_next_one_works(site, tmp_path):
    site.cuts = 3
    with pytest.raises(SensegraphError, match="Cannot download dump"):
        downloads.fetch(site.file, tmp_path)
    assert not list(tmp_path.iterdir())
    site.cuts = 1
    assert downloads.fetch(site.file, tmp_path).read_bytes() == BODY


def test_a_wrong_checksum_is_refused_and_a_damaged_copy_is_replaced(site, tmp_path):
    with pytest.raises(SensegraphError, match="wrong checksum"):
        downloads.fetch(replace(site.file, sha256="0" * 64), tmp_path)
    (tmp_path / "dump.gz").write_bytes(b"damaged")
    assert downloads.fetch(site.file, tmp_path).read_bytes() == BODY


def test_a_source_distribution_comes_from_the_users_index(site, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"{site.url}/simple/")
    sdist = replace(site.file, url="", requirement="thing==1.0")
    assert downloads.fetch(sdist, tmp_path).read_bytes() == BODY


def test_no_network_says_what_to_do_and_keeps_the_index_password(
    site, tmp_path, monkeypatch, free_port
):
    monkeypatch.setenv("PIP_INDEX_URL", f"http://me:secret@127.0.0.1:{free_port()}/simple/")
    with pytest.raises(SensegraphError, match="put a copy in") as caught:
        downloads.fetch(replace(site.file, url="", requirement="thing==1.0"), tmp_path)
    assert "secret" not in str(caught.value)


def test_version_5_7_is_fetched_and_loaded(site, sources, monkeypatch):
    monkeypatch.setitem(downloads.CONCEPTNET, "5.7", site.file)
    assert Graph().load(wordnet=sources["wordnet"], conceptnet="5.7").assertions == 1
