"""The statements of `algorithms/` that a port needs, and the lines that each vector executes."""

import ast
import sys

from refml.porting.adapter import answer
from refml.tracing.formulas import read_formulas
from refml.tracing.statements import ALGORITHMS, read_statements


def needed_statements():
    """Those with a tag, of their own or from around them, that is not optional for a port.

    A statement inside an optional loop or function is optional, whatever its own tag.
    """
    optional = {formula.slug for formula in read_formulas() if formula.optional}
    return [
        statement
        for statement in read_statements()
        if set(statement.tags or statement.inherited) - optional
        and not (statement.inherited and set(statement.inherited) <= optional)
        and not is_docstring(statement.node)
    ]


def is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def executed_lines(case):
    """The (file, line) pairs of `algorithms/` that answering the vector runs."""
    lines, root = set(), str(ALGORITHMS)

    def trace(frame, event, _):
        if not frame.f_code.co_filename.startswith(root):
            return None
        if event == "line":
            lines.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        answer(case.operation, case.input)
    finally:
        sys.settrace(before)
    return lines


def lines_of(statement):
    return {(str(statement.path), line) for line in statement.own_lines}


def runs_at_import(statement):
    """A definition or a constant, which no vector executes but any may use."""
    is_definition = isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
    return is_definition or not statement.function.lstrip("_")[:1].islower()


def place(statement):
    return f"{statement.path.relative_to(ALGORITHMS).as_posix()}:{statement.node.lineno}"
