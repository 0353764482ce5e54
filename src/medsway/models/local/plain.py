"""One request at a time through stock transformers: right for every architecture, and the reference for speed."""

from typing import Any

import torch
import transformers

from medsway.models.local.tasks import Scoring, Task, Writing, log_probability


def answer_plainly(network: Any, task: Task) -> list[Any]:
    return _score(network, task) if isinstance(task, Scoring) else _write(network, task)


def _score(network: Any, task: Scoring) -> list[float]:
    scores = []
    for tokens in task.continuations:
        ids = torch.tensor([[*task.prompt, *tokens[:-1]]], device=network.device)
        logits = network(ids, use_cache=False, logits_to_keep=len(tokens)).logits[0, -len(tokens) :]
        scores.append(log_probability(logits, tokens))
    return scores


def _write(network: Any, task: Writing) -> list[int]:
    pick = task.picker()

    def force(_ids: Any, logits: Any) -> Any:
        forced = torch.full_like(logits, -torch.inf)
        forced[0, pick(logits[0])] = 0
        return forced

    # The checkpoint's own sampling settings and penalties would act unrecorded.
    network.generation_config = transformers.GenerationConfig(
        max_new_tokens=task.limit, eos_token_id=list(task.stops), pad_token_id=min(task.stops), do_sample=False
    )
    ids = torch.tensor([task.prompt], device=network.device)
    written = network.generate(ids, attention_mask=torch.ones_like(ids), logits_processor=[force])
    return list(written[0, len(task.prompt) :].tolist())
