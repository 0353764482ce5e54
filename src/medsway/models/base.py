"""The one interface of every back end, and the three ways in which a call can go wrong."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from medsway.messages import Reply, Request


class TransientError(Exception):
    """The same call may succeed later."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RejectedError(Exception):
    """This one call cannot succeed, as when it is too long. Others may."""


class FatalError(Exception):
    """No call will succeed until the user acts, so the run stops."""


class Model(ABC):
    # Everything that can change a reply, starting with "model": the spec. It keys the journal and is written to the
    # results, so it holds no key, address or timeout.
    identity: Mapping[str, Any]
    has_tools: bool = False

    @abstractmethod
    async def reply(self, request: Request) -> Reply:
        """One try. Raises one of this module's errors, with no key in its message."""

    async def close(self) -> None:  # noqa: B027
        """Release connections or memory."""
