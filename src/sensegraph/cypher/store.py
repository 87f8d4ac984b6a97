"""Where a graph is kept: the embedded file, or a Neo4j server."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from typing import Any

from sensegraph.cypher.session import Session


class Store(ABC):
    location: str
    remote: bool

    @abstractmethod
    def fingerprint(self) -> str | None:
        """Cheap, and different after a change of knowledge. None if there is no whole graph."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[Session]:
        """A read-only view of a whole graph."""

    @abstractmethod
    def writing(self, *, documents_only: bool = False) -> AbstractContextManager[Session]:
        """The only writer. No reader is shown a part of its work.

        A writer of indexed documents alone leaves the fingerprint as it is.
        """

    @abstractmethod
    def query(self, query: str, parameters: dict[str, Any], write: bool) -> list[dict[str, Any]]:
        """Run a user's query."""

    @abstractmethod
    def close(self) -> None: ...
