"""scikit-learn's decision trees."""

from itertools import chain
from math import ceil, inf

from refml.auditing.claim import Reading
from refml.auditing.families.trees import GreedyTreeClaim
from refml.auditing.readers.data import Data, refuse
from refml.auditing.readers.foreign import Foreign
from refml.auditing.readers.scikit_learn import common
from refml.estimators.inputs.cells import is_missing
from refml.numerics.optimality.splits import ENTROPY, GINI, SQUARED_ERROR, GivenNode, Rules

CRITERIA = {
    "entropy": ENTROPY,
    "log_loss": ENTROPY,
    "gini": GINI,
    "squared_error": SQUARED_ERROR,
    "friedman_mse": SQUARED_ERROR,  # which chooses the same split at any one node
}
LIMITS = "max_depth", "min_samples_split", "min_samples_leaf", "max_leaf_nodes"


def read(model: Foreign, data: Data) -> Reading:
    criterion, least_gain = model["criterion"].value, model["min_impurity_decrease"].number
    has_categories = model.get("is_categorical_").value is not None
    refuse(
        {
            f"criterion={criterion!r}; use one of {', '.join(CRITERIA)}": criterion not in CRITERIA,
            "min_impurity_decrease with friedman_mse": criterion == "friedman_mse" and least_gain,
            f"splitter={model['splitter'].value!r}": not model["splitter"].is_one_of("best"),
            "max_features": model["max_features_"].number != data.X.width,
            "a missing value; impute it in a pipeline": any(map(is_missing, chain(*data.X))),
            "ccp_alpha": model["ccp_alpha"],
            "monotonic_cst": model.get("monotonic_cst").value is not None,
            "categorical_features; one-hot encode them": has_categories,
            "a second target; fit and audit each alone": model["n_outputs_"].number > 1,
        }
    )
    classes, n, s = common.classes_of(model), len(data.X), data.s
    y: list[float] = data.y.floats(data.X) if not classes else []
    if classes:
        labels = data.labels(classes, [1] * n)
        y, s = list(labels), common.class_weighted(data, labels, common.factors(model, labels))

    def rows(name: str) -> int:
        least = model[name].value
        return int(ceil(least * n) if isinstance(least, float) else least)

    rules = Rules(
        CRITERIA[criterion],
        min_leaf_rows=rows("min_samples_leaf"),
        min_leaf_weight=model["min_weight_fraction_leaf"].number * sum(s),
        min_rows=rows("min_samples_split"),
        max_depth=model["max_depth"].value or inf,
        max_leaves=model["max_leaf_nodes"].value or inf,
        min_weighted_gain=least_gain,
    )
    nodes = _nodes(model["tree_"], is_regression=not classes)
    claim = GreedyTreeClaim(data.X, data.X.floats(), y, s, frozenset(), nodes, rules)
    reading = Reading(claim, common.settings(model, "criterion", *LIMITS, "class_weight"))
    return reading.counting(model["tree_"]["n_node_samples"].wholes[0] + s.count(0))


def _nodes(tree: Foreign, is_regression: bool) -> list[GivenNode]:
    nodes = []
    tests = zip(tree["feature"].wholes, tree["threshold"].numbers)
    children = zip(tree["children_left"].wholes, tree["children_right"].wholes)
    contents = zip(tree["weighted_n_node_samples"].numbers, tree["value"].items)
    for i, ((W, (value,)), test, below) in enumerate(zip(contents, tests, children)):
        # A classifier's value holds shares, or before version 1.4 counts.
        sums = [W, W * value[0]] if is_regression else [W * p / sum(value) for p in value]
        nodes.append(GivenNode(sums, *test, below) if below[0] > i else GivenNode(sums))
    return nodes
