"""The Neo4j store, which shares its database with the user's own data.

Our nodes carry the label `Sensegraph` and a unique `wsd_id`. Nothing without them is changed.
"""

import logging
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j import exceptions

from sensegraph._util.errors import SensegraphError
from sensegraph.core.schema import LINKS, POINTERS, TABLES
from sensegraph.cypher import guard, migrations
from sensegraph.cypher.server_lock import only_writer
from sensegraph.cypher.server_session import ServerSession
from sensegraph.cypher.session import Session
from sensegraph.cypher.store import Store

_SECONDS_TO_GIVE_UP = 5
_OLDEST = (5, 23)  # the first with CALL (x) { }

# The driver logs each retry, and Python would print that. What still fails is reported in words.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class ServerStore(Store):
    remote = True

    def __init__(self, uri: str) -> None:
        if "@" in uri:
            raise SensegraphError(
                "Give the login in NEO4J_USERNAME and NEO4J_PASSWORD, not in the URI."
            )
        self._database = os.environ.get("NEO4J_DATABASE") or None
        self.location = f"{uri}/{self._database}" if self._database else uri
        self._closed = False
        self._found: dict[str, Any] = {}  # the state in which the graph was last found whole
        password = os.environ.get("NEO4J_PASSWORD")
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(os.environ.get("NEO4J_USERNAME") or "neo4j", password) if password else None,
                connection_timeout=_SECONDS_TO_GIVE_UP,
                connection_acquisition_timeout=2 * _SECONDS_TO_GIVE_UP,
                max_transaction_retry_time=_SECONDS_TO_GIVE_UP,
                telemetry_disabled=True,
            )
            try:
                self._check_version()
            except BaseException:
                self._driver.close()
                raise

    def _check_version(self) -> None:
        try:
            agent = self._driver.get_server_info().agent
        except ValueError as error:  # the driver's 5 series, for a host name that does not resolve
            raise exceptions.ServiceUnavailable(str(error)) from None
        if tuple(map(int, re.findall(r"\d+", agent.partition("/")[2])[:2])) < _OLDEST:
            raise SensegraphError(
                f"The server at {self.location} is {agent}, and sensegraph needs Neo4j "
                f"{_OLDEST[0]}.{_OLDEST[1]} or later. Upgrade it, or use the embedded store."
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError:
            raise SensegraphError(
                f"Neo4j at {self.location} refused the login. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except exceptions.DatabaseError as error:
            raise SensegraphError(
                f"Neo4j reports: {error.message}\nIts log has the cause. If its disk is full, make "
                "room, restart it, and run the command again."
            ) from None
        except exceptions.Neo4jError as error:
            if error.code == "Neo.ClientError.Statement.AccessMode":
                raise SensegraphError(guard.NEEDS_WRITE) from None
            if error.code == "Neo.ClientError.Security.Forbidden":
                raise SensegraphError(
                    f"Neo4j reports: {error.message}\nWriting needs the privileges of the role "
                    "`architect`. So does the first command on a graph of an older sensegraph."
                ) from None
            raise SensegraphError(f"Neo4j reports: {error.message}") from None
        except exceptions.ConfigurationError:
            raise SensegraphError(
                f"{self.location!r} is not a Neo4j URI like bolt://localhost:7687."
            ) from None
        except exceptions.DriverError as error:
            cause = str(error).partition("\n")[0]
            raise SensegraphError(
                f"No connection to Neo4j at {self.location}: {cause}\n"
                "Check that the server is running, then run the command again."
            ) from None

    @contextmanager
    def _connection(self, *, write: bool) -> Iterator[neo4j.Session]:
        if self._closed:
            raise SensegraphError("The graph has been closed. Open a new Graph.")
        with (
            self._explained(),
            self._driver.session(
                database=self._database,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                fetch_size=20_000,
                notifications_min_severity="OFF",
                # In a cluster, this makes each session see what the ones before it wrote.
                bookmark_manager=self._driver.execute_query_bookmark_manager,
            ) as session,
        ):
            yield session

    def _migrate(self, session: Session) -> None:
        if migrations.is_outdated(session):
            with self.writing():
                pass

    def fingerprint(self) -> str | None:
        with self._connection(write=False) as connection:
            session = ServerSession(connection)
            if (found := dict(session.values(_state_query(session)))) != self._found:
                self._migrate(session)
                manifest = session.manifest()
                if manifest is None or manifest.unfinished:
                    return None
                self._found = found = dict(session.values(_state_query(session)))
            return str(sorted(found.items()))

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._connection(write=False) as connection:
            self._migrate(session := ServerSession(connection))
            revision = session.revision()
            session.finished()
            yield session
            if session.revision() != revision:
                raise SensegraphError("The graph changed while it was being read. Try again.")

    @contextmanager
    def writing(self, *, documents_only: bool = False) -> Iterator[Session]:
        with self._connection(write=True) as connection, self._connection(write=True) as spare:
            if not migrations.is_outdated(unlocked := ServerSession(connection)):
                unlocked.manifest()  # a later format is refused before anything is written
            unlocked.create_indexes()
            with only_writer(connection, spare) as session:
                migrations.migrate(session)
                yield session

    def query(self, query: str, parameters: dict[str, Any], write: bool) -> list[dict[str, Any]]:
        with self._connection(write=write) as connection:
            self._migrate(session := ServerSession(connection))
            if (manifest := session.manifest()) and manifest.unfinished:
                session.finished()
            if not write:
                guard.check_server(connection, query, parameters)
            rows = session.rows(query, parameters)
            if write and manifest:
                session.change(session.statement("touch"), revision=uuid.uuid4().hex)
            return rows

    def close(self) -> None:
        self._closed = True
        self._driver.close()


def _state_query(session: Session) -> str:
    """The revision, and the counts that Neo4j has at hand, to notice other clients' edits."""
    names = ("HAS_SENSE", *POINTERS, *LINKS, "GLOSS", "ASSERTS")
    # One label is counted in constant time, and two are not.
    patterns = {"Synset": "(x:Synset)"} | {n: session.counting_pattern(TABLES[n]) for n in names}
    return "MATCH (x:SensegraphMeta) RETURN 'revision' AS name, x.revision AS n" + "".join(
        f" UNION ALL MATCH {pattern} WITH count(x) AS n RETURN '{name}' AS name, n"
        for name, pattern in patterns.items()
    )
