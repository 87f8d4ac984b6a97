"""The package indexes, logins and certificates that the user has set for pip or uv."""

import configparser
import os
import re
import ssl
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import certifi
import platformdirs
import truststore
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import PyPIClient

from sensegraph._util.errors import SensegraphError

_PYPI = "https://pypi.org/simple/"
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_SECONDS_OF_SILENCE = 30


def index_urls() -> list[str]:
    """With their logins. PyPI is among them unless a setting replaces it."""
    pip, given = _pip_settings(), os.environ.get
    main = [given("PIP_INDEX_URL"), given("UV_DEFAULT_INDEX"), given("UV_INDEX_URL")]
    extra = f"{given('UV_INDEX', '')} {given('UV_EXTRA_INDEX_URL', '')}".split()
    for uv in _uv_settings():
        main.append(uv.get("index-url"))
        extra += uv.get("extra-index-url", [])
        for index in uv.get("index", []):
            if not index.get("explicit"):
                named = f"{index.get('name', 'index')}={index['url']}"
                (main if index.get("default") else extra).append(named)
    chosen = [url for url in (*main, pip.get("index-url")) if url] or [_PYPI]
    extra += pip.get("extra-index-url", "").split()
    return list(dict.fromkeys(map(_with_login, chosen + extra)))


def client() -> PyPIClient:
    """It sends a login only to its index's host, and trusts the system's certificates too."""
    pip = _pip_settings()
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    bundles = certifi.where(), pip.get("cert"), *map(os.environ.get, _CERTIFICATE_VARIABLES)
    own = pip.get("client-cert") or os.environ.get("SSL_CLIENT_CERT")
    try:
        for path in (Path(each).expanduser() for each in bundles if each):
            trust.load_verify_locations(*((None, path) if path.is_dir() else (path, None)))
        if own:
            trust.load_cert_chain(path := Path(own).expanduser())
    except OSError as error:
        raise SensegraphError(f"Cannot read the certificates in {path}: {error}") from None
    return PyPIClient(
        trusted_hosts=f"{pip.get('trusted-host', '')} {os.getenv('UV_INSECURE_HOST', '')}".split(),
        verify=trust,
        proxy=pip.get("proxy") or None,
        auth=MultiDomainBasicAuth(prompting=False, index_urls=index_urls()),
        follow_redirects=True,
        timeout=_SECONDS_OF_SILENCE,
    )


def _with_login(index: str) -> str:
    """uv takes NAME=URL, with the login in variables that are named after the index."""
    if not (named := re.fullmatch(r"([\w.-]+)=(.*)", index)):
        return index
    prefix = f"UV_INDEX_{re.sub(r'[.-]', '_', named[1]).upper()}"
    login = [quote(os.getenv(f"{prefix}_{part}", ""), "") for part in ("USERNAME", "PASSWORD")]
    return named[2].replace("://", f"://{':'.join(login)}@", 1) if any(login) else named[2]


def _pip_settings() -> dict[str, str]:
    """Read without pip, which an environment that uv made lacks. Later files win."""
    folders = [
        *platformdirs.site_config_dir("pip", False, multipath=True).split(os.pathsep),
        "/etc",
        "~/.pip",
        "~/.config/pip",
        platformdirs.user_config_dir("pip", False, roaming=True),
        sys.prefix,
    ]
    name = "pip.ini" if sys.platform == "win32" else "pip.conf"
    files = [Path(folder, name).expanduser() for folder in folders]
    if own := os.environ.get("PIP_CONFIG_FILE"):
        files = [] if own == os.devnull else [*files, Path(own)]
    parser = configparser.RawConfigParser()
    for file in files:
        try:
            parser.read(file)
        except (configparser.Error, UnicodeError):  # its message may quote a password
            raise SensegraphError(f"Cannot read pip's settings in {file}.") from None
    pairs = [
        pair for part in ("global", "install") if part in parser for pair in parser.items(part)
    ]
    pairs += [(name[4:], value) for name, value in os.environ.items() if name.startswith("PIP_")]
    return {name.lower().replace("_", "-"): value for name, value in pairs}


def _uv_settings() -> Iterator[dict[str, Any]]:
    """The project's, the user's and the system's, each with its section for `uv pip`."""
    if sys.platform == "win32":
        folders = [os.getenv("APPDATA", ""), os.getenv("PROGRAMDATA", "")]
    else:
        folders = [os.getenv("XDG_CONFIG_HOME") or "~/.config", "/etc/xdg", "/etc"]
    projects = (Path.cwd(), *Path.cwd().parents)
    files = [folder / name for folder in projects for name in ("uv.toml", "pyproject.toml")]
    files += [Path(folder, "uv", "uv.toml").expanduser() for folder in folders]
    if os.environ.get("UV_NO_CONFIG", "").lower() in ("1", "true"):
        files = []
    if own := os.environ.get("UV_CONFIG_FILE"):
        files = [Path(own)]
    for file in filter(Path.is_file, files):
        try:
            settings = tomllib.loads(file.read_text("utf-8"))
        except ValueError as error:
            raise SensegraphError(f"Cannot read uv's settings in {file}: {error}") from None
        if file.name == "pyproject.toml":
            settings = settings.get("tool", {}).get("uv", {})
        yield from (settings.get("pip", {}), settings)
