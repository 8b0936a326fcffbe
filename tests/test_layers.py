"""Imports run downwards only, and stay inside the standard library."""

import ast
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "refml"
LAYERS = [
    {"__main__", "__init__"},
    {"cli"},
    {"auditing", "teaching", "porting"},
    {"formats"},
    {"estimators"},
    {"numerics", "tracing"},
    {"textbook"},
    {"forms", "notebook"},
    {"parameters", "tally", "text"},
    {"errors"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))

# Imported under TYPE_CHECKING, and so never by a running program.
FOR_TYPES = {"estimators/base.py": ["typing_extensions"], "estimators/inputs/arrays.py": ["numpy"]}

# What optimality/ may use: definitions and arithmetic, never a method that finds an answer.
NOT_SOLVERS = (
    *(f"refml.textbook.{name}" for name in ("matrix", "kernels", "losses", "entropy")),
    "refml.textbook.logistic.sigmoid",
    "refml.notebook",
    "refml.numerics.optimality",
    "refml.numerics.linalg",
    "refml.numerics.kernels",
    "refml.numerics.selection",
    "refml.numerics.svm.dual",
    "refml.numerics.regression.losses",
    "refml.numerics.neighbors.distances",
    "refml.numerics.trees.table",
)


def nodes(module):
    return ast.walk(ast.parse((PACKAGE / module).read_text(encoding="utf-8")))


def imports(module):
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_imports(module):
    layer = module.parts[0].removesuffix(".py")
    for name in imports(module):
        top, *below = name.split(".")
        if top != "refml":
            assert top in sys.stdlib_module_names or top in FOR_TYPES.get(module.as_posix(), ())
        elif below != ["__version__"]:
            assert below[0] == layer or DEPTH[below[0]] > DEPTH[layer], name
            if layer == "textbook":
                assert below[0] in ("textbook", "errors"), name
            if "optimality" in module.parts:
                assert name.startswith(NOT_SOLVERS), name


def test_builtin_sum_stays_out_of_the_mathematics():
    """Its rounding changed in Python 3.12; `total` and `dot` are the way to add."""
    users = {
        module.as_posix()
        for module in MODULES
        if module.parts[0] in ("textbook", "numerics")
        and any(isinstance(node, ast.Name) and node.id == "sum" for node in nodes(module))
    }
    assert users == {"textbook/matrix.py"}
