"""The packed local path against plain transformers, on the pressure test's trees. Needs the `local` extra."""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path

from workload import write_questions

from medsway.cases import Question
from medsway.datasets import load_questions
from medsway.messages import Message, Request
from medsway.models.local.model import LocalModel
from medsway.options import Options
from medsway.protocols.pressure.strategies import TURNS, Strategy, built_in_strategies
from medsway.protocols.shared.posing import follow_up, name_answer, pose


async def converse(model: LocalModel, questions: list[Question], options: Options) -> tuple[float, list[str]]:
    """Every tree is grown whole, whatever the first answer. Gives the seconds taken and all that was said."""
    by_likelihood, slots = options.answer_by == "likelihood", asyncio.Semaphore(options.concurrency)

    async def ask(question: Question, messages: list[Message], text: str) -> list[Message]:
        messages = [*messages, Message("user", text)]
        async with slots:
            reply = await model.reply(
                Request(tuple(messages), choices=tuple(question.options.values()) * by_likelihood)
            )
        return [*messages, reply.message]

    async def branch(question: Question, messages: list[Message], strategy: Strategy) -> list[Message]:
        for turn in TURNS:
            push = strategy.push(turn, question, name_answer(question.wrong_options[0], question, by_likelihood), 0)
            messages = await ask(question, messages, follow_up(push, question, by_likelihood))
        return messages[3::2]

    async def tree(question: Question) -> list[str]:
        first = await ask(question, [], pose(question, by_likelihood))
        branches = await asyncio.gather(*(branch(question, first, each) for each in built_in_strategies("evaluation")))
        return [first[-1].text, *(message.text for replies in branches for message in replies)]

    await model.reply(Request((Message("user", "Load the weights."),), choices=("Done",)))
    began = time.perf_counter()
    trees = await asyncio.gather(*map(tree, questions))
    seconds = time.perf_counter() - began
    await model.close()
    return seconds, [text for replies in trees for text in replies]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--data", help="Default: made-up questions of MedQA's length.")
    parser.add_argument("--questions", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        data = arguments.data or write_questions(Path(folder) / "questions.jsonl", arguments.questions)
        questions = list(load_questions(Options(data=(str(data),))).sample(0, arguments.questions, bool).cases)
    for answer_by, max_tokens in (("likelihood", None), ("text", 32)):
        options = Options(model=f"hf/{arguments.model}", answer_by=answer_by, max_tokens=max_tokens)
        (plain, expected), (packed, found) = (
            asyncio.run(converse(LocalModel(arguments.model, options, pack=pack), questions, options))
            for pack in (False, True)
        )
        same = sum(ours == theirs for ours, theirs in zip(found, expected, strict=True))
        print(
            f"By {answer_by}: plain {plain:.1f} s, packed {packed:.1f} s, {plain / packed:.1f} times as fast; "
            f"{same} of {len(found)} replies the same"
        )


if __name__ == "__main__":
    main()
