import base64
import gzip
import hashlib
import os
import ssl
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme

from sensegraph import Graph, SensegraphError
from sensegraph.loaders import downloads

BODY = gzip.compress(b"x\t/r/UsedFor\t/c/en/plane\t/c/en/fly\t{}\n")


@pytest.fixture
def site(monkeypatch, tmp_path):
    """A local file server and package index, and no settings but the test's own.

    `cuts` is how many answers stop halfway. `login` and `status` are demanded and given if set.
    """
    monkeypatch.setattr(downloads, "_SECONDS_BETWEEN_TRIES", (0, 0))
    for name in os.environ:
        if name.upper().startswith(("PIP_", "UV_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("UV_NO_CONFIG", "1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            given = base64.b64decode(self.headers.get("Authorization", "Basic ")[6:]).decode()
            if status := server.status or (401 if given != server.login else None):
                return self.send_error(status)
            listing = self.path.startswith("/simple/")
            body = b'<a href="/dump.gz#sha256=0">dump.gz</a>' if listing else BODY
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            server.cuts -= 1
            self.wfile.write(body[:10] if server.cuts >= 0 else body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.cuts, server.login, server.status = 0, "", None
        server.host = f"127.0.0.1:{server.server_port}"
        server.file = downloads.Download(
            "dump.gz", hashlib.sha256(BODY).hexdigest(), f"http://{server.host}/dump.gz"
        )
        server.sdist = replace(server.file, url="", requirement="thing==1.0")
        monkeypatch.setattr("sensegraph.loaders.package_index._PYPI", f"file://{tmp_path}/none")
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


@pytest.mark.parametrize(
    ("variable", "text"),
    [
        ("PIP_INDEX_URL", "{url}"),
        ("PIP_EXTRA_INDEX_URL", "{url}"),
        ("UV_DEFAULT_INDEX", "{url}"),
        ("UV_INDEX", "our-own={bare}"),
        ("PIP_CONFIG_FILE", "[install]\nindex_url = {url}"),
        ("UV_CONFIG_FILE", "[pip]\nindex-url = '{url}'"),
        ("UV_CONFIG_FILE", "[[index]]\nname = 'our-own'\nurl = '{bare}'\ndefault = true"),
    ],
)
def test_an_index_with_a_password_in_pips_or_uvs_settings(
    site, tmp_path, monkeypatch, variable, text
):
    site.login = "me:p@ss"
    text = text.format(
        url=f"http://me:p%40ss@{site.host}/simple", bare=f"http://{site.host}/simple"
    )
    (tmp_path / "settings").write_text(text)
    monkeypatch.setenv(variable, str(tmp_path / "settings") if "FILE" in variable else text)
    monkeypatch.setenv("UV_INDEX_OUR_OWN_USERNAME", "me")
    monkeypatch.setenv("UV_INDEX_OUR_OWN_PASSWORD", "p@ss")
    assert downloads.fetch(site.sdist, tmp_path).read_bytes() == BODY


def test_an_indexs_login_goes_to_no_other_host(site, tmp_path, monkeypatch, free_port):
    monkeypatch.setenv("PIP_INDEX_URL", f"http://me:secret@127.0.0.1:{free_port()}/simple/")
    assert downloads.fetch(site.file, tmp_path).read_bytes() == BODY  # which refuses any login


@pytest.mark.parametrize("variable", ["PIP_CERT", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_private_certificate_authority(site, tmp_path, monkeypatch, variable):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    site.socket = context.wrap_socket(site.socket, server_side=True)
    monkeypatch.setenv("PIP_INDEX_URL", f"https://{site.host}/simple/")
    with pytest.raises(SensegraphError, match="certificate that is not trusted"):
        downloads.fetch(site.sdist, tmp_path)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv(variable, str(tmp_path / "authority.pem"))
    assert downloads.fetch(site.sdist, tmp_path).read_bytes() == BODY


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (503, "503 Service Unavailable"),
        (401, "check the login"),
        (404, "does not offer thing"),
        (None, "check the network"),
    ],
)
def test_a_failure_is_named_without_the_password(
    site, tmp_path, monkeypatch, free_port, status, said
):
    site.status, host = status, site.host if status else f"127.0.0.1:{free_port()}"
    monkeypatch.setenv("PIP_INDEX_URL", f"http://me:secret@{host}/simple/")
    with pytest.raises(SensegraphError, match=f"{said}.*put a copy in") as caught:
        downloads.fetch(site.sdist, tmp_path)
    assert "secret" not in str(caught.value)


def test_version_5_7_is_fetched_and_loaded(site, sources, monkeypatch):
    monkeypatch.setitem(downloads.CONCEPTNET, "5.7", site.file)
    assert Graph().load(wordnet=sources["wordnet"], conceptnet="5.7").assertions == 1
