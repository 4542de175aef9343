"""Read a sentence's whole phrases off its dependency tree. The labels are spaCy's."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from storyseam.titles.grammar import Form
from storyseam.titles.roles import Role, roles

_FARTHEST = 40
_SUBJECTS = ("nsubj", "nsubjpass")
_OBJECTS = ("dobj", "attr", "acomp", "oprd", "xcomp", "ccomp")
_AUXILIARIES = ("aux", "auxpass")
#: A clause under one of these verbs is reported as a fact, and not as a belief or a doubt.
_REPORTING = frozenset({"announced", "confirmed", "shows", "found", "reports", "revealed"})
#: So is what these say. Anyone else's claim needs their name.
_OFFICIALS = frozenset(
    {"police", "officials", "authorities", "scientists", "researchers", "study", "report"}
)
_POINTING = frozenset(
    {"this", "that", "these", "those", "his", "her", "its", "their", "my", "our", "your"}
)
#: How whole a phrase is without a later dependent of each kind. It needs those not listed.
_WITHOUT = {
    "punct": 1.0,
    "cc": 1.0,
    "intj": 1.0,
    "parataxis": 1.0,
    "advcl": 0.9,
    "npadvmod": 0.9,
    "advmod": 0.8,
    "dep": 0.7,
    "agent": 0.6,
    "appos": 0.5,
    "acl": 0.45,
    "relcl": 0.4,
}


class Node(NamedTuple):
    """A word or mark."""

    offset: int
    text: str
    #: Its Penn Treebank part of speech.
    tag: str
    relation: str
    head: int
    #: The kind of name that it is part of, if any.
    entity: str


class Tree:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes, self._words = nodes, [node.text.lower() for node in nodes]
        self._children: list[list[int]] = [[] for _ in nodes]
        self._left, self._right = list(range(len(nodes))), list(range(len(nodes)))
        for at, node in enumerate(nodes):
            if node.head != at:
                self._children[node.head].append(at)
            above = at
            while nodes[above].head != above:
                above = nodes[above].head
                self._left[above] = min(self._left[above], at)
                self._right[above] = max(self._right[above], at)
        self._worth = [self._worth_without(at) for at in range(len(nodes))]

    def phrases(self) -> Iterator[tuple[int, int, int, float]]:
        """Each phrase's first and last node, its form, and how whole it is, from 0 to 1."""
        for head, node in enumerate(self.nodes):
            if node.tag.startswith("NN"):
                beginnings = self._noun_phrase(head)
            elif node.tag.startswith("VB") and node.relation not in (*_AUXILIARIES, "amod"):
                beginnings = self._verb_phrases(head)
            else:
                continue
            for first, form in beginnings:
                for last, worth in self._endings(head, first, form):
                    yield first, last, form, worth

    def asides(self) -> Iterator[int]:
        """The nodes between a subject and its verb that commas, dashes or brackets set off."""
        for subject, node in enumerate(self.nodes):
            if node.relation in _SUBJECTS and subject < node.head:
                marks = [
                    at
                    for at in range(subject + 1, node.head)
                    if self._words[at] in (",", "(", ")", "--", "—", "\N{EN DASH}")
                ]
                listed = any(self.nodes[at].relation == "conj" for at in self._children[subject])
                if len(marks) > 1 and not listed and marks[-1] >= self._right[subject]:
                    yield from range(marks[0], marks[-1] + 1)

    def _with(self, head: int, *relations: str) -> list[int]:
        return [at for at in self._children[head] if self.nodes[at].relation in relations]

    def _noun_phrase(self, head: int) -> Iterator[tuple[int, int]]:
        if self.nodes[head].relation in ("compound", "amod", "nmod", "poss", "npadvmod"):
            return
        first = self._left[head]
        for child in self._children[head]:
            relation, word = self.nodes[child].relation, self._words[child]
            if child > head:
                break
            if word in ("no", "not", "neither") or self.nodes[child].tag.startswith("W"):
                return
            idle = roles(None).get(word, Role.CONTENT) > Role.VAGUE
            if not (idle or (relation in ("det", "predet", "punct") and word != "-")):
                break
            first = self._right[child] + 1
        if first <= head:
            yield first, Form.NOUN

    def _verb_phrases(self, head: int) -> Iterator[tuple[int, int]]:
        node, subjects = self.nodes[head], self._with(head, *_SUBJECTS, "expl")
        helpers = self._with(head, *_AUXILIARIES)
        if node.relation in ("relcl", "acl") and subjects:
            return
        early = [at for at in self._children[head] if at < head]
        for child in early:
            first = self._left[child]
            if self.nodes[first].tag in ("WRB", "WP", "WDT") and self._words[first] != "that":
                named = [at for at in self._with(head, *_SUBJECTS, "attr") if at != child]
                inverted = bool(named) and min([head, *helpers]) < named[0]
                asked = self._words[-1] == "?" and node.relation in ("ROOT", "conj")
                if inverted or (asked and not named):
                    yield first, Form.QUESTION
                elif node.relation != "advcl" or self._words[first] in ("how", "why"):
                    yield first, Form.INDIRECT_QUESTION
                return
        if subjects and min([head, *helpers]) < subjects[0]:
            if self._words[-1] == "?":
                yield min([head, *helpers]), Form.QUESTION
            return
        if subjects and self._states_a_fact(head, subjects[0]):
            first = self._left[subjects[0]]
            while self._words[first] in ("a", "an", "the") or not self._words[first][0].isalnum():
                first += 1
            if self._words[first] not in _POINTING:
                yield first, Form.CLAUSE
        passive = node.tag == "VBN" and (not helpers or self._with(head, "auxpass"))
        by_speaker = not subjects or self._words[subjects[0]] in ("i", "you", "we")
        if by_speaker and not (passive or self._with(head, "neg") or node.relation == "acl"):
            yield head, Form.ACTION

    def _states_a_fact(self, head: int, subject: int) -> bool:
        node = self.nodes[head]
        if not self.nodes[subject].tag.startswith("NN") or self._words[-1] == "?":
            return False
        tags = {self.nodes[at].tag for at in (head, *self._with(head, *_AUXILIARIES))}
        if not tags & {"VBZ", "VBP", "VBD", "MD"}:
            return False
        marks = {self._words[at] for at in self._with(head, "mark")}
        if node.relation == "ccomp":
            speakers = [self._words[at] for at in self._with(node.head, *_SUBJECTS)]
            official = bool(speakers) and speakers[0] in _OFFICIALS
            reported = node.head > head or official or self._words[node.head] in _REPORTING
            return reported and marks <= {"that"}
        if node.relation == "advcl":
            return bool(marks & {"after", "as", "because"})
        return node.relation in ("ROOT", "conj") and not marks

    def _endings(self, head: int, first: int, form: int) -> Iterator[tuple[int, float]]:
        end = min(self._right[head] + 1, first + _FARTHEST)
        worth = [1.0] * end
        for at in range(first, self._right[head] + 1):
            above = self.nodes[at].head
            if at == head or above < first:
                continue
            if above > at:
                cuts = [(last, 0.0) for last in range(at, min(above, end))]
            else:
                without = self._worth[at]
                if above == head and form == Form.NOUN and without > 0.1:
                    without = max(without, 0.6)
                cuts = [(last, without) for last in range(above, min(at, end))]
            for last, value in cuts:
                worth[last] = min(worth[last], value)
        # A verb alone is no title.
        for last in range(head + (form == Form.ACTION), end):
            if worth[last]:
                yield last, worth[last]

    def _worth_without(self, at: int) -> float:
        """How whole its head's phrase is, if it ends before this node's."""
        node, word = self.nodes[at], self._words[at]
        head = self.nodes[node.head]
        if self._words[self._left[at] - 1] == "," and node.relation in (
            "relcl",
            "appos",
            "acl",
            "prep",
        ):
            return 1.0
        if node.relation == "conj":
            if not head.tag.startswith("NN"):
                return 0.9 if head.tag.startswith("VB") else 0.2
            return 0.0 if self._words[head.head] == "between" else 0.45
        if node.relation == "acl" and self._words[self._left[at]] in ("to", "that"):
            return 0.2
        if node.relation != "prep":
            return _WITHOUT.get(node.relation, 0.0)
        if word in ("of", "than", "between"):
            return 0.1 if head.tag.startswith("NN") else 0.0
        if head.tag.startswith("NN"):
            return 0.4 if word in ("to", "about", "on", "for") else 0.65
        if not head.tag.startswith("VB"):
            return 0.1
        if any(other < at for other in self._with(node.head, *_OBJECTS, "prep", "agent")):
            return 0.4 if word in ("to", "into", "as") else 0.8
        return 0.5 if self._with(node.head, "auxpass") and word in ("in", "after", "at") else 0.1
