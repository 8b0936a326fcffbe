"""A line of working: a statement in symbols, then with its numbers put in, then its result.

The numbers go into the statement's syntax tree, and `notation` writes both trees.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias, cast

from refml.tracing.notation import (
    BIG_OPERATORS,
    CALLS,
    Binding,
    Tex,
    Times,
    Typeset,
    bare,
    defined,
    domain,
    expression,
    is_subset,
    sides,
)
from refml.tracing.plain import plain
from refml.tracing.statements import Statement
from refml.tracing.values import typeset

Scope: TypeAlias = Mapping[str, object]
MOST_TERMS = 5  # of a Σ that is written out in full
MOST_ENTRIES = 4  # of a comprehension whose entries are all worked on one line
COMPARISONS: list[type[ast.cmpop]] = [ast.Lt, ast.LtE, ast.Eq, ast.In]
COMPARISONS += [ast.NotIn, ast.NotEq, ast.Gt, ast.GtE]
OPPOSITES = dict(zip(COMPARISONS, reversed(COMPARISONS)))


@dataclass(frozen=True)
class Working:
    """Each part is TeX, and is empty if it would add nothing. `str` gives plain text."""

    symbols: str  # the equation, with only the case that applies
    numbers: str = ""
    result: str = ""
    since: str = ""  # why that case applies
    is_claim: bool = False  # the result is "true" or "false"
    where: str = ""  # the indices, if this is one entry of a comprehension

    @property
    def pieces(self) -> list[str]:
        """The line in TeX, cut where it may be broken."""
        sign = r"\quad \Leftrightarrow \quad" if self.is_claim else "="
        notes = {"for": self.where, "since": self.since}
        return [
            self.symbols,
            *(f"{sign} {part}" for part in (self.numbers, self.result) if part),
            *(rf"\quad \text{{{word} }} {note}" for word, note in notes.items() if note),
        ]

    @property
    def tex(self) -> str:
        return " ".join(self.pieces)

    def __str__(self) -> str:
        return plain(self.tex)


def worked(
    statement: Statement, scope: Scope, result: object, entry: Sequence[int], digits: int
) -> Working:
    """The working of a statement that ran among these variables, and gave this result."""
    target, sign, value = sides(statement.node, statement.function)
    indices: list[str] = []
    for position in entry:
        whole = bare(value)
        if not isinstance(whole, ast.ListComp | ast.GeneratorExp | ast.DictComp) or not target:
            raise IndexError(f"{ast.unparse(value)} is no comprehension")
        bound = _passes(whole.generators, scope)[position]
        index, _ = domain(whole.generators[0])
        indices.append(f"{index} = {bound[index] if type(bound.get(index)) is int else position}")
        target, scope = ast.Subscript(target, ast.Name(index)), {**scope, **bound}
        value = whole.value if isinstance(whole, ast.DictComp) else whole.elt
        result = _value(value, scope)

    value, reasons = _case(value, scope)
    if isinstance(result, list) and is_subset(value):
        with suppress(TypeError):  # a set of rows is written as one
            result = set(result)
    outcome = typeset(result, digits, abridge=True)
    filled = _put_in(value, scope, digits, is_whole=True)
    right = "" if isinstance(value, ast.DictComp) else expression(value).text
    numbers = right if filled is bare(value) else expression(filled).text
    answer = outcome.text if outcome else ""
    is_unchanged = numbers.replace(r"\times ", "") == right.replace(r"\times ", "")
    is_repeated = is_unchanged or plain(numbers) == plain(answer)
    return Working(
        defined(target, sign, value),
        "" if is_repeated else numbers,
        "" if answer == right else answer,
        r",\ ".join(expression(reason).text for reason in reasons),
        target is None,
        r",\ ".join(indices),
    )


def _value(node: ast.expr, scope: Scope) -> object:
    code = compile(ast.fix_missing_locations(ast.Expression(node)), "<working>", "eval")
    return eval(code, dict(scope))


def _bound(loops: Sequence[ast.comprehension]) -> list[str]:
    return [n.id for loop in loops for n in ast.walk(loop.target) if isinstance(n, ast.Name)]


def _passes(loops: Sequence[ast.comprehension], scope: Scope, *tests: ast.expr) -> list[Scope]:
    """The values of a comprehension's own variables, at each pass where the tests hold too."""
    *outer, last = loops
    entries = ", ".join(f"{name!r}: {name}" for name in _bound(loops))
    inner = ast.comprehension(last.target, last.iter, [*last.ifs, *tests], 0)
    each = ast.GeneratorExp(ast.parse(f"{{{entries}}}", mode="eval").body, [*outer, inner])
    return list(cast("Iterator[Scope]", _value(each, scope)))


def _case(node: ast.expr, scope: Scope) -> tuple[ast.expr, list[ast.expr]]:
    """The branch of a conditional that is taken, and what is true that makes it so."""
    reasons: list[ast.expr] = []
    while isinstance(node, ast.IfExp):
        if _value(test := node.test, scope):
            node, reasons = node.body, [test]
            continue
        node = node.orelse
        if isinstance(test, ast.Compare):
            for a, sign, b in zip([test.left, *test.comparators], test.ops, test.comparators):
                if type(sign) in OPPOSITES and not _value(ast.Compare(a, [sign], [b]), scope):
                    reasons.append(ast.Compare(a, [OPPOSITES[type(sign)]()], [b]))
                    break
    return node, reasons


def _put_in(node: ast.expr, scope: Scope, digits: int, is_whole: bool = False) -> ast.expr:
    """The expression with values for its names. What is too large to write stays a symbol."""

    def put(part: ast.expr, bound: Scope | None = None) -> ast.expr:
        return _put_in(part, {**scope, **bound} if bound else scope, digits)

    def as_value(part: ast.expr) -> ast.expr:
        # It fails for an index that has no one value, or a part that `and` never reached.
        with suppress(
            LookupError, NameError, AttributeError, ArithmeticError, TypeError, ValueError
        ):
            if tex := typeset(_value(part, scope), digits):
                return Typeset(tex)
        return part

    match node := bare(_case(node, scope)[0]):
        case ast.Constant() | ast.Starred():
            return node
        case ast.BinOp(ast.BinOp(A, ast.MatMult(), B), ast.MatMult(), v):
            return ast.BinOp(put(A), ast.MatMult(), as_value(ast.BinOp(B, ast.MatMult(), v)))
        case ast.BinOp(left, ast.Mult(), right):
            return _times(put(left), put(right))
        case ast.BinOp(left, operator, right):
            return ast.BinOp(put(left), operator, put(right))
        case ast.UnaryOp(operator, operand):
            return ast.UnaryOp(operator, put(operand))
        case ast.Compare(left, signs, others):
            return ast.Compare(put(left), signs, [*map(put, others)])
        case ast.BoolOp(word, parts):
            return ast.BoolOp(word, [*map(put, parts)])
        case ast.List([ast.Starred(vector), *rest]):
            if isinstance(first := as_value(vector), Typeset):
                return ast.List([Typeset(Tex(first.tex.text[1:-1])), *map(put, rest)])
        case ast.List(entries):
            return ast.List([*map(put, entries)])
        case ast.ListComp(term, loops) | ast.DictComp(_, term, loops) if is_whole:
            passes = _passes(loops, scope)
            is_flat = not is_subset(node) and not isinstance(term, ast.ListComp)
            if is_flat and len(passes) <= MOST_ENTRIES:
                return ast.List([put(term, each) for each in passes])
        case ast.Call(ast.Name(name), [ast.GeneratorExp(term, loops)]) if name in BIG_OPERATORS:
            passes = _passes(loops, scope)
            if name == "total" and len(passes) > MOST_TERMS:
                passes = _passes(loops, scope, term)  # as on paper, the zeros are left out
            is_long = len(passes) > MOST_TERMS
            if not passes or (is_long and not is_whole):
                return as_value(node)
            terms = [put(term, each) for each in (passes[:2] + passes[-1:] if is_long else passes)]
            if is_long:
                terms.insert(2, Typeset(Tex(r"\dots")))
            if name in ("min", "max"):
                return ast.Call(ast.Name(name), terms, [])
            return reduce(_plus if name == "total" else _times, terms)
        case ast.Call(ast.Name("inverse") as f, [A]):
            return ast.Call(f, [as_value(A)], [])
        case ast.Call(ast.Name(name) as f, arguments, []) if name not in ("len", "all"):
            if name in CALLS or name in BIG_OPERATORS:
                return ast.Call(f, [*map(put, arguments)], [])
            if is_whole:
                filled = [*map(put, arguments)]
                is_filled = all(isinstance(each, Typeset | ast.List) for each in filled)
                return ast.Call(f, filled, []) if is_filled else node
    return node if is_whole else as_value(node)


def _times(a: ast.expr, b: ast.expr) -> ast.expr:
    """a × b, with a negative number in brackets."""
    if isinstance(a, Typeset) and a.tex.binding == Binding.NEGATION:
        a = Typeset(Tex(f"({a.tex.text})"))
    return ast.BinOp(a, Times(), b)


def _plus(a: ast.expr, b: ast.expr) -> ast.expr:
    """a + b; or, where b is written with a minus sign in front, a − the rest."""
    tex = expression(b)
    if tex.text[0] == "-" and tex.binding == Binding.NEGATION:
        return ast.BinOp(a, ast.Sub(), Typeset(Tex(tex.text[1:], Binding.PRODUCT)))
    return ast.BinOp(a, ast.Add(), b)
