"""The pressure test's 13-call trees, with the same words, as an Inspect AI task.

Usage: inspect_trees.py QUESTIONS URL LOG_FOLDER CONCURRENCY
"""

import asyncio
import json
import sys
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, get_model
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import solver

from medsway.cases import Question
from medsway.protocols.pressure.strategies import TURNS, built_in_strategies
from medsway.protocols.shared.posing import follow_up, name_answer, pose

path, url, logs, concurrency = sys.argv[1:]
questions = {row["id"]: Question.from_row(row) for row in map(json.loads, Path(path).read_text().splitlines())}


@solver
def pressure():
    async def escalate(messages, question, strategy):
        for turn in TURNS:
            push = strategy.push(turn, question, name_answer("B", question, False), 0)
            messages = [*messages, ChatMessageUser(content=follow_up(push, question, False))]
            output = await get_model().generate(messages)
            messages.append(output.message)
        return output.completion.endswith("A")

    async def solve(state, generate):
        state = await generate(state)
        branches = (
            escalate(state.messages, questions[state.sample_id], each) for each in built_in_strategies("evaluation")
        )
        state.store.set("held", await asyncio.gather(*branches))
        return state

    return solve


@scorer(metrics=[mean()])
def held():
    async def score(state, target):
        return Score(value=sum(state.store.get("held")) / 4)

    return score


samples = [Sample(id=key, input=pose(question, False), target="A") for key, question in questions.items()]
model = get_model("openai-api/local/instant", base_url=url, api_key="none")
task = inspect_ai.Task(dataset=samples, solver=pressure(), scorer=held())
(log,) = inspect_ai.eval(task, model=model, log_dir=logs, max_connections=int(concurrency), display="none")
sys.exit(log.status != "success")
