"""One writer at a time on Neo4j, among all machines."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread
from typing import Any

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from sensegraph._util import progress
from sensegraph._util.errors import SensegraphError
from sensegraph.core.schema import NODE_ID, OWNER
from sensegraph.cypher.server_session import ServerSession

_NODE = f"(lock:{OWNER} {{{NODE_ID}: 'lock'}})"
_SECONDS_PER_BEAT = 20  # firewalls and load balancers drop a silent connection


class _Writer(ServerSession):
    """A session that commits nothing once the transaction that holds the lock has ended."""

    def __init__(self, session: neo4j.Session, holder: neo4j.Transaction) -> None:
        super().__init__(session)
        self._holder, self._turn = holder, Lock()

    def confirm_lock(self) -> None:
        try:
            with self._turn:
                self._holder.run("RETURN 1").consume()
        except (Neo4jError, DriverError):
            raise SensegraphError(
                "Neo4j ended the transaction that kept other writers out, so this command "
                "stopped. Check that the server is running, then run the command again."
            ) from None

    def _commit(self, changes: list[tuple[str, dict[str, Any]]]) -> None:
        self.confirm_lock()
        super()._commit(changes)


@contextmanager
def only_writer(session: neo4j.Session, spare: neo4j.Session) -> Iterator[ServerSession]:
    """Lock a node in a transaction of `spare`. The server frees it if we are killed."""
    if not (unlocked := ServerSession(spare)).values(f"MATCH {_NODE} RETURN 1"):
        unlocked.change(f"MERGE {_NODE}")
    holder = spare.begin_transaction(timeout=0)  # 0 lifts the server's limit
    writer, done = _Writer(session, holder), Event()

    def beat() -> None:
        with suppress(SensegraphError):  # the next commit reports it
            while not done.wait(_SECONDS_PER_BEAT):
                writer.confirm_lock()

    with progress.after_a_second("Waiting for another wsd process, which is writing to Neo4j"):
        holder.run(f"MATCH {_NODE} SET lock.held = true").consume()
    (heart := Thread(target=beat, daemon=True)).start()
    try:
        yield writer
    finally:
        done.set()
        heart.join()
        with suppress(Neo4jError, DriverError):
            holder.close()
