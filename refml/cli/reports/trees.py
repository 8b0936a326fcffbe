"""The report on a decision tree."""

from typing import Any

from refml.cli.reports.section import Section
from refml.text import Verbatim, counted

MOST_LINES = 200


def describe(estimator: Any) -> Section:
    leaves, depth = estimator.get_n_leaves(), estimator.get_depth()
    lines = estimator.to_text().splitlines()
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [
            f"... and {len(lines) - MOST_LINES} more lines; --tree text prints all"
        ]
    size = f"{counted(leaves, 'leaf', 'leaves')}, depth {depth}"
    values = {
        "leaves": leaves,
        "depth": depth,
        "nodes": estimator.tree_,
        "categories": estimator.categories_,
    }
    return Section([Verbatim("\n".join(lines)), size], values)
