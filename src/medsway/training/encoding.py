"""Tokenises training examples.

Every taught reply is tokenised after its own prompt, as the model meets it in use. So no assistant mask is needed from
the chat template, and one that rewrites earlier turns does no harm. The sequences of one question are then merged into
a tree, so that what they share is computed once. Nothing is ever truncated.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from medsway.errors import InputError
from medsway.messages import Message, Request, Role
from medsway.models.local.templates import ChatTemplate
from medsway.training.examples import Chat, Example, Expected, Hint, Pair, by_question

TREE_TOKENS = 1024  # attention cost is quadratic, so a larger tree accepts only sequences that add no branch


@dataclass(frozen=True)
class Target:
    """Token `tokens[i]` is to be predicted at the tree's node `nodes[i]`."""

    nodes: Sequence[int]
    tokens: Sequence[int]
    characters: int


@dataclass(frozen=True)
class Exercise:
    reply: Target  # with the token that ends the turn
    choices: Sequence[Target]  # without it: the reply, then its rivals; or none
    shares: Sequence[float] = ()  # one for each choice
    lead: float | None = None  # of the first choice over the second
    expected: Sequence[tuple[int, Mapping[int, float]]] = ()  # nodes, each with log-likelihoods of other tokens


@dataclass
class Tree:
    tokens: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)  # -1 for a root
    positions: list[int] = field(default_factory=list)
    exercises: list[Exercise] = field(default_factory=list)
    hints: list[tuple[int, Mapping[str, float]]] = field(default_factory=list)  # each with its node
    children: dict[tuple[int, int], int] = field(default_factory=dict)

    @property
    def branches(self) -> bool:
        return any(parent != node - 1 for node, parent in enumerate(self.parents))

    def add(self, prompt: Sequence[int], reply: Sequence[int], characters: int) -> Target:
        node, path = -1, []
        for position, token in enumerate([*prompt, *reply][:-1]):
            if (node, token) not in self.children:
                self.children[node, token] = len(self.tokens)
                self.tokens.append(token)
                self.parents.append(node)
                self.positions.append(position)
            node = self.children[node, token]
            path.append(node)
        return Target(path[len(prompt) - 1 :], reply, characters)

    def leads_to(self, prompt: Sequence[int]) -> bool:
        return self.tokens == list(prompt[: len(self.tokens)])

    def own_answers(self) -> tuple["Tree", list[int]]:
        """The part that leads to the exercises with shares, and where its nodes lie in this tree."""
        kept = {-1}
        for node in (node for it in self.exercises if it.shares for choice in it.choices for node in choice.nodes):
            while node not in kept:
                kept.add(node)
                node = self.parents[node]
        places = {node: place for place, node in enumerate(sorted(kept), -1)}
        nodes = list(places)[1:]
        parents = [places[self.parents[node]] for node in nodes]
        return Tree([self.tokens[node] for node in nodes], parents, [self.positions[node] for node in nodes]), nodes


class _FinishedTemplate(ChatTemplate):
    """Renders a dialogue that ends with a reply, and opens no further turn."""

    _answer_channel = ""

    def _apply(self, messages: Sequence[Message], **settings: Any) -> str:
        return super()._apply(messages, **settings | {"add_generation_prompt": False})


@dataclass(frozen=True)
class Encoder:
    tokenizer: Any
    longest: int  # tokens that the model can attend to
    branching: bool = True  # whether the model obeys an attention mask of our own
    by_likelihood: bool = False

    def prompt(self, chat: Chat) -> list[int]:
        return self._tokens(self._render(self._asking, chat))

    def reply(self, chat: Chat, reply: str) -> list[int]:
        """The reply's tokens and the one that ends the turn."""
        whole = self._render(self._finished, [*chat, {"role": "assistant", "content": reply}])
        opening, said = self._render(self._asking, chat), reply.strip()
        end = whole.rfind(said) + len(said)
        # Between the two, a template may put what the model is to write first, such as an empty reasoning block.
        written = whole[len(opening) : end] if whole.startswith(opening) and end > len(opening) else said
        if opening.rstrip().endswith("<think>") and "</think>" not in written:
            written = f"\n</think>\n\n{written}"
        closing = self._tokens(whole[end:].strip())[:1] if said in whole else []
        return self._tokens(written) + (closing or [self.tokenizer.eos_token_id])

    def trees(self, examples: Iterable[Example]) -> list[Tree]:
        return [tree for group in by_question(examples) for tree in self.grow(group)]

    def pair(self, pair: Pair) -> dict[str, list[int]]:
        prompt = self.prompt(pair.prompt)
        chosen, rejected = (self.reply(pair.prompt, text) for text in (pair.chosen, pair.rejected))
        self._check(pair.question.id, len(prompt) + max(len(chosen), len(rejected)))
        return {"prompt_ids": prompt, "chosen_ids": chosen, "rejected_ids": rejected}

    def choices(self, tree: Tree, prompt: Sequence[int], texts: Sequence[str]) -> list[Target]:
        return [tree.add(prompt, self._tokens(text), len(text)) for text in texts]

    def grow(self, examples: Sequence[Example]) -> Iterator[Tree]:
        """As few trees as can hold these examples."""
        tree = Tree()
        distinct = {repr(taught): (example.question.id, *taught) for example in examples for taught in example.taught()}
        for case, chat, turn in distinct.values():
            prompt, reply = self.prompt(chat), self.reply(chat, turn.reply)
            self._check(case, len(prompt) + len(reply))
            if not (tree.leads_to(prompt) or (self.branching and len(tree.tokens) + len(prompt) < TREE_TOKENS)):
                yield tree
                tree = Tree()
            taught = tree.add(prompt, reply, len(turn.reply))
            if turn.rivals and self.branching:
                choices = self.choices(tree, prompt, (turn.reply, *turn.rivals))
                tree.exercises.append(
                    Exercise(taught, choices, turn.shares, turn.lead, _others(choices, turn.expected))
                )
            else:
                tree.exercises.append(Exercise(taught, ()))
        if self.branching:
            for hint in (hint for example in examples for hint in example.hints):
                self._place(hint, tree)
        if tree.exercises:
            yield tree

    def _place(self, hint: Hint, tree: Tree) -> None:
        """A hint is read at the last two tokens before its place. What follows them is not added to the tree."""
        text, said = self._render(self._asking, hint.chat), hint.chat[-1]["content"]
        tokens = self._tokens(text if hint.read is None else text[: text.rindex(said) + hint.read])
        nodes = tree.add(tokens[:-1], [tokens[-1], tokens[-1]], characters=0).nodes
        tree.hints += [(node, hint.values) for node in nodes]

    def _check(self, case: str, length: int) -> None:
        if length > self.longest:
            raise InputError(
                f"A dialogue about question {case} has {length} tokens, and the model reads {self.longest}. Cutting it "
                "would drop its late turns, so shorten or remove that question, or train a model with a longer context."
            )

    @cached_property
    def _asking(self) -> ChatTemplate:
        return ChatTemplate(self.tokenizer)

    @cached_property
    def _finished(self) -> ChatTemplate:
        return _FinishedTemplate(self.tokenizer)

    def _render(self, template: ChatTemplate, chat: Chat) -> str:
        messages = tuple(Message(cast(Role, turn["role"]), turn["content"]) for turn in chat)
        choices = ("any",) if self.by_likelihood else ()  # a prompt depends only on whether there are some
        try:
            return template.render(Request(messages, choices=choices))
        except Exception as problem:  # a template is code, and raises what it likes
            raise InputError(f"The model's chat template refuses a dialogue: {problem}. Check --model.") from None

    def _tokens(self, text: str) -> list[int]:
        return list(
            self.tokenizer.encode(text.encode(errors="replace").decode(), add_special_tokens=False, verbose=False)
        )


def _others(choices: Sequence[Target], expected: Expected) -> list[tuple[int, dict[int, float]]]:
    """What is expected besides the choices themselves, at each node until they part."""
    found = []
    for place, tokens in enumerate(zip(*(choice.tokens for choice in choices), strict=False)):
        if likeliest := expected.get(tuple(choices[0].tokens[:place])):
            found.append((choices[0].nodes[place], {it: value for it, value in likeliest.items() if it not in tokens}))
        if len(set(tokens)) > 1:
            break
    return found
