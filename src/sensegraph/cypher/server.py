"""The Neo4j store, which shares its database with the user's own data.

Our nodes carry the label `Sensegraph` and a unique `wsd_id`. Nothing without them is changed.
"""

import logging
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j import exceptions

from sensegraph._util.errors import SensegraphError
from sensegraph.core.schema import POINTERS
from sensegraph.cypher import migrations
from sensegraph.cypher.server_session import ServerSession
from sensegraph.cypher.session import Session
from sensegraph.cypher.store import Store

_SECONDS_TO_GIVE_UP = 5
_NEEDS_WRITE = "This query writes. Add --write to allow that."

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
        password = os.environ.get("NEO4J_PASSWORD")
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(os.environ.get("NEO4J_USERNAME") or "neo4j", password) if password else None,
                connection_timeout=_SECONDS_TO_GIVE_UP,
                connection_acquisition_timeout=2 * _SECONDS_TO_GIVE_UP,
                max_transaction_retry_time=_SECONDS_TO_GIVE_UP,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                self._driver.verify_connectivity()
            except BaseException:
                self._driver.close()
                raise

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
                raise SensegraphError(_NEEDS_WRITE) from None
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
    def _session(self, *, write: bool) -> Iterator[ServerSession]:
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        with (
            self._explained(),
            self._driver.session(
                database=self._database,
                default_access_mode=mode,
                fetch_size=20_000,
                # In a cluster, this makes each session see what the ones before it wrote.
                bookmark_manager=self._driver.execute_query_bookmark_manager,
            ) as session,
        ):
            yield ServerSession(session)

    def _migrate(self, session: Session) -> None:
        if migrations.is_outdated(session):
            with self.writing():
                pass

    def fingerprint(self) -> str | None:
        with self._session(write=False) as session:
            self._migrate(session)
            manifest = session.manifest()
            if manifest is None or manifest.unfinished:
                return None
            names = ("HAS_SENSE", *POINTERS, "COMMONSENSE", "GLOSS", "ASSERTS")
            # One label is counted in constant time, and two are not.
            synsets = session.values("MATCH (x:Synset) RETURN count(x)")
            return str([session.revision(), synsets, session.counts(names)])

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._session(write=False) as session:
            self._migrate(session)
            revision = session.revision()
            session.finished()
            yield session
            if session.revision() != revision:
                raise SensegraphError("The graph changed while it was being read. Try again.")

    @contextmanager
    def writing(self, *, documents_only: bool = False) -> Iterator[Session]:
        with self._session(write=True) as session, self._session(write=True) as guard:
            if not migrations.is_outdated(session):
                session.manifest()  # a later format is refused before anything is written
            session.create_indexes()
            with guard.exclusive():
                migrations.migrate(session)
                yield session

    def query(self, query: str, parameters: dict[str, Any], write: bool) -> list[dict[str, Any]]:
        with self._session(write=write) as session:
            self._migrate(session)
            if (manifest := session.manifest()) and manifest.unfinished:
                session.finished()
            if not write and session.would_write(query, parameters):
                raise SensegraphError(_NEEDS_WRITE)
            rows = session.rows(query, parameters)
            if write and manifest:
                session.change(session.statement("touch"), revision=uuid.uuid4().hex)
            return rows

    def close(self) -> None:
        self._driver.close()
