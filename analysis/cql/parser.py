"""Parses the Corpus Query Language into a tree of token tests."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken
from lark.exceptions import VisitError

from lightverb.analysis.cql.notation import escaped
from lightverb.analysis.cql.query_tree import (
    ANY_TOKEN,
    AllOf,
    AnyOf,
    Chain,
    Condition,
    Either,
    Labelled,
    Not,
    Query,
    Repeat,
    Test,
    Tree,
    steps,
)
from lightverb.analysis.cql.token_tests import ATTRIBUTES, WrittenTest, condition_of, note_on
from lightverb.warehouse.deadline import check_time
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.language.profile import Profile
from lightverb.warehouse.validation import choices

MOST_STEPS = 250
_DEEPEST = 30
_FLAGS = (
    "the flags are %c to ignore case, %d to ignore accents, %l for a literal value and %e for one exactly as stored"
)

_GRAMMAR = r"""
start: related ["within" SENTENCE] [";"]
related: either (arc (_ANOTHER arc)*)? | ROOT related -> root
arc: ARROW related
either: chain ("|" chain)*
chain: repeat+
repeat: [LABEL] _unit [TIMES]
_unit: "[" any_of "]" | anything | quoted | "(" related ")"
anything: "[" "]" | "_"
quoted: STRING [FLAGS]
any_of: all_of ("|" all_of)*
all_of: _term ("&" _term)*
_term: test | negated | "(" any_of ")"
negated: "!" _term
test: NAME SIGN STRING [FLAGS]

ARROW: /!?-[^\s>]*?->/
ROOT: /\^-[^\s>]*?->/
_ANOTHER.2: /;(?=\s*!?-)/
LABEL: /[A-Za-z0-9]\w*:|@/
SENTENCE: /s\b|<s\s*\/?>/
TIMES: /[?*+]|\{\s*([0-9]+\s*(,\s*[0-9]*)?|,\s*[0-9]+)\s*\}/
SIGN: /!?==?/
FLAGS: /%[a-z]+/
NAME: /[A-Za-z_]+/
STRING: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|[“„](\\.|[^“”\\])*[”“]/
%ignore /\s+/
"""
_EXPECTED = {
    "STRING": 'a value in quotes ("take")', "NAME": "an attribute (lemma)", "SIGN": "= or !=", "SENTENCE": "s",
    "LSQB": "[", "RSQB": "]", "LPAR": "(", "RPAR": ")", "AMPERSAND": "&", "VBAR": "|", "BANG": "!",
    "TIMES": "a repetition ({1,3})",
}  # fmt: skip


class Parsed(NamedTuple):
    query: Query | Tree
    # Where it means something else than in CQP.
    notes: list[str]


def parse(query: str, profile: Profile) -> Parsed:
    try:
        tree = _parser().parse(query)
    except UnexpectedCharacters as error:
        unclosed = "this quote is never closed" if error.char in "\"'“„" else None
        if error.char in "->":
            unclosed = "a relation follows a token, and is written -obj-> or -->, with no spaces"
        raise _fault(query, error.pos_in_stream or 0, unclosed or _expecting(error.allowed)) from None
    except UnexpectedToken as error:
        place = len(query.rstrip()) if error.token.type == "$END" else error.token.start_pos or 0
        raise _fault(query, place, _expecting(error.accepts or error.expected)) from None
    level = [tree]
    for _ in range(4 * _DEEPEST):
        if not (level := [child for node in level for child in getattr(node, "children", ())]):
            break
    else:
        raise LightverbError(f"The query is nested over {_DEEPEST} deep. Write it with fewer brackets.")
    try:
        return _Builder(query, profile).transform(tree)
    except VisitError as error:
        raise error.orig_exc from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def _expecting(terminals: Any) -> str:
    return "expected " + " or ".join(text for name, text in _EXPECTED.items() if name in terminals)


def _fault(query: str, place: int, cause: str) -> LightverbError:
    start = max(place - 60, 0)
    line = re.sub(r"\s", " ", query[start : place + 30])
    message = f"The query fails at character {place + 1}: {cause.removesuffix('.')}.\n{line}\n{' ' * (place - start)}^"
    return LightverbError(message, {"position": place + 1})


def _without_trees(parts: Sequence[Query | Tree]) -> tuple[Query, ...]:
    queries = tuple(part for part in parts if not isinstance(part, Tree))
    if len(queries) < len(parts):
        raise LightverbError("A dependency query stands alone: it is no part of a sequence, a repetition or a choice.")
    return queries


class _Builder(Transformer):
    def __init__(self, query: str, profile: Profile) -> None:
        super().__init__()
        self._query, self._profile = query, profile
        self._notes: list[str] = []
        self._labels: set[str] = set()

    def start(self, children: list[Any]) -> Parsed:
        if steps(children[0]) > MOST_STEPS:
            raise LightverbError(f'The query has over {MOST_STEPS} tokens. For a list of words, write "a|b|c".')
        return Parsed(children[0], list(dict.fromkeys(self._notes)))

    def related(self, children: list[Any]) -> Query | Tree:
        first, *arcs = children
        if not arcs:
            return first
        tree = self._as_tree(first, arcs[0][0])
        dependents = tuple(dependent for arrow, dependent in arcs if not arrow.startswith("!"))
        absent = tuple(dependent for arrow, dependent in arcs if arrow.startswith("!"))
        return replace(tree, dependents=tree.dependents + dependents, absent=tree.absent + absent)

    def arc(self, children: list[Any]) -> tuple[Token, Tree]:
        arrow, tree = children[0], self._as_tree(children[1], children[0])
        if relation := arrow.lstrip("!^")[1:-2]:
            test = self._test("deprel", arrow.update(value=f'"{relation}"'), None, is_literal=False)
            tree = replace(tree, head=test if tree.head == ANY_TOKEN else AllOf((tree.head, test)))
        return arrow, tree

    def root(self, children: list[Any]) -> Tree:
        _, tree = self.arc(children)
        return replace(tree, head=AllOf((tree.head, Test("head", ("0",)))))

    def either(self, parts: list[Query]) -> Query:
        return Either(_without_trees(parts)) if len(parts) > 1 else parts[0]

    def chain(self, parts: list[Query]) -> Query:
        return Chain(_without_trees(parts)) if len(parts) > 1 else parts[0]

    def any_of(self, parts: list[Condition]) -> Condition:
        return AnyOf(tuple(parts)) if len(parts) > 1 else parts[0]

    def all_of(self, parts: list[Condition]) -> Condition:
        return AllOf(tuple(parts)) if len(parts) > 1 else parts[0]

    def anything(self, _: list[Any]) -> Condition:
        return ANY_TOKEN

    def negated(self, children: list[Condition]) -> Condition:
        return Not(children[0])

    def repeat(self, children: list[Any]) -> Query | Tree:
        label, inner, times = children
        if label is not None:
            inner = self._labelled(label, inner, times)
        if times is None:
            return inner
        (inner,) = _without_trees([inner])
        written = {"?": "0,1", "*": "0,", "+": "1,"}.get(times, re.sub(r"[{}\s]", "", times))
        bounds = [float(number) if number else None for number in written.split(",")]
        least, most = bounds[0] or 0, bounds[-1]
        if most is not None and most < max(least, 1):
            raise self._at(times, "the second number must be at least 1, and not below the first")
        if steps(inner) * max(least, most or 1) > MOST_STEPS:
            raise self._at(times, f"this repeats over {MOST_STEPS} tokens; * and + repeat without a limit")
        return Repeat(inner, int(least), None if most is None else int(most))

    def quoted(self, children: list[Any]) -> Condition:
        return self._test("word", *children, is_literal=False)

    def test(self, children: list[Any]) -> Condition:
        name, sign, value, flags = children
        if name.lower() not in ATTRIBUTES:
            raise self._at(name, f"there is no attribute {str(name)!r}. {choices(name.lower(), ATTRIBUTES)}")
        test = self._test(name.lower(), value, flags, is_literal=sign.endswith("=="))
        return Not(test) if sign.startswith("!") else test

    def _test(self, name: str, value: Token, flags: Token | None, is_literal: bool) -> Condition:
        check_time()
        if flags and set(flags) - set("%cdle"):
            raise self._at(flags, _FLAGS)
        if flags and "e" in flags and len(flags) > len("%e"):
            raise self._at(flags, "%e takes no other flag")
        pattern = re.sub(r"\\(.)", lambda found: found[1] if found[1] in "\"'“”<>" else found[0], value[1:-1])
        if flags and "e" in flags:
            pattern = escaped(re.sub(r"\\(\W)", r"\1", pattern))
        elif is_literal or "l" in (flags or ""):
            pattern = escaped(re.sub(r"\\\\", r"\\", pattern))
        test = WrittenTest(name, pattern, str(flags or ""), f"{name}={value}")
        try:
            condition = condition_of(test, self._profile)
        except LightverbError as error:
            raise self._at(value, str(error)) from None
        self._notes += filter(None, [note_on(test)])
        return condition

    def _labelled(self, label: Token, inner: Query | Tree, times: Token | None) -> Labelled | Tree:
        name = "target" if label == "@" else label.removesuffix(":")
        if name in self._labels:
            raise self._at(label, f"the label {name} is given twice")
        self._labels.add(name)
        if isinstance(inner, Tree) and not inner.label:
            return replace(inner, label=name)
        if not isinstance(inner, Condition) or times not in (None, "?"):
            raise self._at(label, "a label names one token, not a group or a repetition")
        return Labelled(name, inner)

    def _as_tree(self, query: Query | Tree, arrow: Token) -> Tree:
        if isinstance(query, Labelled):
            return Tree(query.inner, query.label)
        if isinstance(query, Condition):
            return Tree(query)
        if not isinstance(query, Tree):
            raise self._at(arrow, "a relation has one token at either end, not a sequence or a repetition")
        return query

    def _at(self, token: Token, cause: str) -> LightverbError:
        return _fault(self._query, token.start_pos or 0, cause)
