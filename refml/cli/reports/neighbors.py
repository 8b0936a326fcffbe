"""The report on the nearest-neighbour models, which have only their settings to show."""

from typing import Any

from refml.cli.reports.section import Section
from refml.text import counted, figure


def describe(estimator: Any) -> Section:
    model = estimator.fitted.model
    search = "a kd-tree" if model.algorithm == "kd_tree" else "brute force"
    line = (
        f"{counted(model.k, 'neighbour')} by the L{figure(model.p)} distance, "
        f"with {model.weights} weights, found by {search}"
    )
    return Section([line], {"algorithm": model.algorithm})
