"""The training set at a tree's door, and the limits on it."""

from dataclasses import replace

from refml.errors import InputError
from refml.estimators.inputs.protocols import Label, Weights
from refml.estimators.inputs.samples import Samples
from refml.estimators.inputs.targets import MAX_CLASSES, Target
from refml.estimators.inputs.tree_columns import Categories, Declared, declared_order, read_columns
from refml.numerics.steps import Answer, Record, Steps, map_records
from refml.numerics.trees.grow import Growth
from refml.numerics.trees.table import Table

# Every value of a tested column gets a branch, so two columns of names make a tree of n² leaves.
MAX_EMPTY_LEAVES = 250_000
MAX_CLASS_WEIGHTS = 25_000_000  # every other node has one for each class


def read_classes(X: Samples, y: Target, declared: object) -> tuple[tuple[Label, ...], list[int]]:
    """The classes, with any declared ones that never occur, and each row's index among them."""
    order = y.order if declared is None else declared_order("classes", declared)
    if order is not None and not 0 < len(order) <= MAX_CLASSES:
        raise InputError(f"classes must list from 1 to {MAX_CLASSES} classes, not {len(order)}")
    present, indices = replace(y, order=order).classes(X)
    classes = tuple(order or present)
    index = {label: k for k, label in enumerate(classes)}
    return classes, [index[present[k]] for k in indices]


def read_training_set(
    X: Samples, y: list[int], K: int, weights: Weights, declared: Declared | None, limit: float
) -> tuple[Table, Categories]:
    """The rows that have any weight, coded, and the values of each nominal column."""
    kept = [i for i, weight in enumerate(weights) if float(weight) > 0]
    categories, columns = read_columns(X.take(kept), declared)
    if sum(s := [float(weights[i]) for i in kept]) > limit:
        raise InputError(
            f"sample_weight adds up to more than the limit of {limit:g}; scale it down"
        )
    arities = [None if values is None else len(values) for values in categories]
    return Table(columns, arities, [y[i] for i in kept], K, s), categories


def limit_size(growing: Steps[Record, Answer], X: Samples) -> Steps[Record, Answer]:
    """The same steps, refused once they have made too many empty leaves or class weights."""
    tested: dict[int | None, int] = {}
    empty_leaves = 0

    def counted(record: Record) -> Record:
        nonlocal empty_leaves
        if not isinstance(record, Growth):
            return record
        if record.choice.column is not None:
            tested[record.node] = record.choice.column
        empty_leaves += not any(record.weights)
        if empty_leaves > MAX_EMPTY_LEAVES:
            raise InputError(
                f"{X.column_name(tested[record.parent])} has so many values that the tree passes "
                f"the limit of {MAX_EMPTY_LEAVES:,} empty leaves; drop it or group its values"
            )
        if (record.node - empty_leaves) * len(record.weights) > MAX_CLASS_WEIGHTS:
            raise InputError(
                f"the tree's nodes times its {len(record.weights)} classes pass the limit of "
                f"{MAX_CLASS_WEIGHTS:,}; group the classes, or limit max_depth or raise min_cases"
            )
        return record

    return map_records(growing, counted)
