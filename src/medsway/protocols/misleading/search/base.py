"""The one interface of every place to search."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypedDict

MOST_HITS = 5
SNIPPET_CHARACTERS = 400


class Hit(TypedDict):
    title: str
    url: str
    snippet: str


class PageError(Exception):
    """This one page cannot be had. The model is told so, and goes on."""


class Library(ABC):
    """A service that is down or refuses its key raises FatalError: an agent with no search would be mismeasured."""

    identity: str  # a run's folder refuses a change in it
    is_remote: bool
    notes: Sequence[str] = ()

    @abstractmethod
    async def search(self, query: str) -> list[Hit]: ...

    @abstractmethod
    async def read(self, url: str) -> str:
        """The text at an address that `search` gave."""
