"""A term of a model as R, SAS, Stata or statsmodels names it, worked out on a table of data."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import SupportsFloat

from refml.errors import InputError
from refml.estimators.inputs import Samples
from refml.estimators.inputs.cells import is_missing
from refml.estimators.inputs.spelling import respelled
from refml.parameters import shown

INTERCEPT = re.compile(r"\(?(intercept|const|constant|_cons)\)?", re.IGNORECASE)
MARKS = {"I", "C", "Q", "factor", "relevel"}  # calls that change no value
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "abs": abs,
    "exp": math.exp,
    "log": math.log,
    "log10": math.log10,
    "log1p": math.log1p,
    "log2": math.log2,
    "sqrt": math.sqrt,
}
OPERATORS: dict[type[ast.AST], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
LONGEST_TERM = 500  # characters


@dataclass(frozen=True)
class Term:
    values: Sequence[object]  # one for each row; None where a column that it uses has a gap
    columns: frozenset[int]  # that it uses


def evaluated(name: str, X: Samples) -> Term:
    """A column, a level of one, a function of some, or a product of such terms."""
    if found := _term(name, X):
        return found
    raise InputError(
        f"{shown(name)} is no column of the data, no level of one, and no plain function of them; "
        f"add a column with just that name. The columns are {shown(X.columns or 'unnamed')}"
    )


def _term(name: str, X: Samples) -> Term | None:
    if not X.columns or len(name) > LONGEST_TERM:
        return None
    if found := _variable(name, X) or _level(name, X):
        return found
    factors = re.split(r"[:*#](?![^(\[]*[)\]])", name)  # but not inside brackets
    product = _term(factors[0].strip(), X) if factors[1:] else None
    for factor in factors[1:]:
        other = product and _term(factor.strip(), X)
        product = product and other and _applied(operator.mul, name, X, product, other)
    return product


def _variable(name: str, X: Samples) -> Term | None:
    """A column, or a call such as log(price) or factor(year)."""
    if not name.endswith(")") or _column(name, X):
        return _column(name, X)
    source = re.sub(r"`(.*?)`", lambda quoted: repr(quoted[1]), name).replace("^", "**")
    try:
        tree = ast.parse(re.sub(r"\bas\.\w+\(", "I(", source), mode="eval").body
    except (SyntaxError, ValueError):
        return None
    return _expression(tree, X) if isinstance(tree, ast.Call) else None


def _column(name: str, X: Samples) -> Term | None:
    """By its name; or by what R or SAS made of that, if only one column could be meant."""
    names = X.columns or ()
    alike = [j for j, other in enumerate(names) if _loosely(other) == _loosely(name.strip("`"))]
    if name not in names and len(alike) != 1:
        return None
    j = names.index(name) if name in names else alike[0]
    return Term([None if is_missing(x[j]) else x[j] for x in X], frozenset([j]))


def _loosely(name: str) -> str:
    return re.sub(r"[\W_]", ".", name).casefold()


def _expression(node: ast.expr, X: Samples) -> Term | None:
    match node:
        case ast.Name() | ast.Attribute():
            return _column(ast.unparse(node), X)
        case ast.Constant(str(name)):
            return _column(name, X)
        case ast.Constant(int(value) | float(value)):
            return Term([value] * len(X), frozenset())
        case ast.UnaryOp(ast.USub(), operand):
            return _expression(ast.BinOp(ast.Constant(0), ast.Sub(), operand), X)
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as op], [ast.Constant(spelt)]):
            a = _expression(left, X)
            a = a and _indicator(a, spelt)
            return a and _applied(bool if isinstance(op, ast.Eq) else operator.not_, "==", X, a)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
            a, b = _expression(left, X), _expression(right, X)
            return a and b and _applied(OPERATORS[type(op)], ast.unparse(node), X, a, b)
        case ast.Call(ast.Name("cbind"), [left, right]):  # R's successes and failures
            a, b = _expression(left, X), _expression(right, X)
            return a and b and _applied(lambda *pair: pair, ast.unparse(node), X, a, b)
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), [first, *others], keywords):
            inner = _expression(first, X)
            if name in MARKS:
                return inner
            if inner and name in FUNCTIONS and not (others or keywords):
                return _applied(FUNCTIONS[name], ast.unparse(node), X, inner)
    return None


def _applied(function: Callable[..., object], name: str, X: Samples, *terms: Term) -> Term:
    values: list[object] = []
    for i, cells in enumerate(zip(*(term.values for term in terms))):
        numbers = [float(cell) for cell in cells if isinstance(cell, SupportsFloat)]
        try:
            values.append(None if None in cells else function(*numbers))
        except (ArithmeticError, TypeError, ValueError):
            raise InputError(
                f"{X.row_name(i)}: {shown(name)} has no value at {shown(cells)}"
            ) from None
    return Term(values, frozenset().union(*(term.columns for term in terms)))


def _level(name: str, X: Samples) -> Term | None:
    """1 where a variable has the level that the name spells, and 0 elsewhere."""
    found = {}
    for head, spelt in _heads_and_levels(name):
        if (variable := _variable(head, X)) and (term := _indicator(variable, spelt)):
            found[term.columns, tuple(term.values)] = term
    if len(found) > 1:
        raise InputError(f"{shown(name)} could be a level of several columns; rename one of them")
    return next(iter(found.values()), None)


def _indicator(variable: Term, spelt: object) -> Term | None:
    """Of a level, if the variable has it."""
    levels = [level for level in dict.fromkeys(variable.values) if level is not None]
    if (level := respelled([spelt], levels)[0]) not in levels:
        return None
    values = [None if v is None else float(v == level) for v in variable.values]
    return Term(values, variable.columns)


def _heads_and_levels(name: str) -> Iterator[tuple[str, str]]:
    """Each way to read sexmale, sex[T.male], sex_male, sex=male, "sex male" and Stata's 2.sex."""
    for cut in range(1, len(name)):
        head, rest = name[:cut], name[cut:]
        yield head, rest
        if marked := re.fullmatch(r"\[(?:T\.)?(.+)\]|\s*[_=.\s]\s*(.+)", rest):
            yield head, marked[1] or marked[2]
    if stata := re.fullmatch(r"(\d+)\.(.+)", name):
        yield stata[2], stata[1]
