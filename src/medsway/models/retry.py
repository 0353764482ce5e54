"""The one retry loop. Only transport is retried: asking again for a better reply would bias the results."""

import random
from collections.abc import Awaitable, Callable

from medsway.messages import Reply, Request
from medsway.models.base import Model, RejectedError, TransientError

LONGEST_BACKOFF = 30.0


async def reply_with_retries(
    model: Model, request: Request, retries: int, pause: Callable[[float], Awaitable[None]]
) -> Reply:
    attempt = 0
    while True:
        try:
            return await model.reply(request)
        except RejectedError as problem:
            return Reply.failure(str(problem))
        except TransientError as problem:
            if attempt == retries:
                return Reply.failure(str(problem))
            backoff = min(LONGEST_BACKOFF, 0.5 * 2**attempt) * random.uniform(0.5, 1)
            await pause(max(problem.retry_after or 0, backoff))
            attempt += 1
