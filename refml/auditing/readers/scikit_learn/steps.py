"""The steps of a pipeline. What a step has learnt is checked, since that is where rows leak in."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import TypeAlias

from refml.auditing.checks import Check, judged, same_data
from refml.auditing.readers.data import Data, refuse, unsupported
from refml.auditing.readers.foreign import Foreign
from refml.auditing.readers.scikit_learn.common import aligned
from refml.estimators.inputs.cells import is_missing
from refml.numerics.optimality.statistics import (
    STATISTIC_TOL,
    Column,
    Statistic,
    centre,
    max_abs,
    min_max,
    robust,
    standard,
    sums_agree,
)
from refml.numerics.optimality.verdict import PassMark
from refml.parameters import shown

Step: TypeAlias = tuple[str, Foreign]  # with its name
Statistics: TypeAlias = Callable[[Foreign, Column, Column], dict[str, Statistic]]  # by attribute


@dataclass
class Applied:
    """The data after some steps, and what is known of those steps."""

    data: Data
    checks: list[Check] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)

    @property
    def counts_rows(self) -> bool:
        return any(check.name == "data" for check in self.checks)


def named_steps(pipeline: Foreign) -> list[Step]:
    pairs = (each.each for each in pipeline["steps"].each)
    return [(name.value, step) for name, step in pairs if not step.is_one_of(None, "passthrough")]


def transformed(steps: Sequence[Step], X: Foreign) -> Foreign:
    for _, step in steps:
        X = step.call("transform", X.value)
    return X


def applied(steps: Sequence[Step], data: Data) -> Applied:
    found = Applied(data)
    for name, step in steps:
        if step.has("fit_resample"):
            raise unsupported(f"resampling, by {name!r},", "audit the last step on what it gave")
        before = aligned(step, found.data)
        _inspect(name, step, before, found)
        after = before.with_table(step.call("transform", before.native.value))
        found.data = replace(after, X=replace(after.X, columns=_names(step, before, after)))
    return found


def _names(step: Foreign, before: Data, after: Data) -> tuple[str, ...] | None:
    """For the report, where the step can say them."""
    if after.X.columns or not before.X.columns:
        return after.X.columns
    try:
        names = tuple(map(str, step["get_feature_names_out"].value(list(before.X.columns))))
    except (AttributeError, TypeError, ValueError):
        return None
    return names if len(set(names)) == after.X.width else None


def _inspect(name: str, step: Foreign, data: Data, found: Applied) -> None:
    kind = step.kind_in("sklearn")
    if kind == "TargetEncoder":
        raise unsupported("a TargetEncoder", "audit the last step on what fit_transform gave")
    if kind == "Pipeline":
        inner = applied(named_steps(step), data)
        found.checks += inner.checks
        found.unchecked += inner.unchecked
    elif kind == "ColumnTransformer":
        for part, inner_step, _ in (each.each for each in step["transformers_"].each):
            columns = step["_transformer_to_input_indices"].value[part.value]
            if columns and not _does_nothing(inner_step):
                some = data.native.select(columns)
                X = data.X.select([data.X.columns[j] for j in columns]) if data.X.columns else None
                on_some = data.with_table(some)
                _inspect(part.value, inner_step, replace(on_some, X=X or on_some.X), found)
    elif kind in CHECKS:
        found.checks += (check.within(f"step {name!r}") for check in CHECKS[kind](step, data))
        if step.kind != kind:
            found.unchecked.append(f"how the step {name!r} ({step.kind}) applies its statistics")
        if kind == "OneHotEncoder" and (step["min_frequency"] or step["max_categories"]):
            found.unchecked.append(f"which categories the step {name!r} takes as infrequent")
    elif not _does_nothing(step):
        found.unchecked.append(f"the step {name!r} ({step.kind}), which was applied as it is")


def _does_nothing(step: Foreign) -> bool:
    is_identity = step.kind == "FunctionTransformer" and not step["func"]
    return is_identity or step.is_one_of("drop", "passthrough")


def _standard(step: Foreign, x: Column, s: Column) -> dict[str, Statistic]:
    return dict(zip(["mean_", "scale_"], standard(x, s)))


def _min_max(step: Foreign, x: Column, s: Column) -> dict[str, Statistic]:
    found = min_max(x, *step["feature_range"].numbers)
    return dict(zip(["data_min_", "data_max_", "scale_", "min_"], found))


def _max_abs(step: Foreign, x: Column, s: Column) -> dict[str, Statistic]:
    return dict(zip(["max_abs_", "scale_"], max_abs(x)))


def _robust(step: Foreign, x: Column, s: Column) -> dict[str, Statistic]:
    found = robust(x, step["quantile_range"].numbers, bool(step["unit_variance"]))
    return dict(zip(["center_", "scale_"], found))


def _scaler(statistics: Statistics) -> Callable[[Foreign, Data], Iterator[Check]]:
    """A scaler may have been given the sample weights, or not."""

    def checks(step: Foreign, data: Data) -> Iterator[Check]:
        weightings = [[1.0] * len(data.X), *[data.s] * data.is_weighted]
        each = [list(_scaler_checks(step, data, s, statistics)) for s in weightings]
        return iter(next((found for found in each if all(c.ok for c in found)), each[0]))

    return checks


def _scaler_checks(step: Foreign, data: Data, s: Column, statistics: Statistics) -> Iterator[Check]:
    stored: dict[str, list[float]] = {}
    seen = step.get("n_samples_seen_", ()).numbers
    for j, cells in enumerate(zip(*data.X)):
        present = [not is_missing(cell) for cell in cells]
        x, weights = list(map(float, compress(cells, present))), list(compress(s, present))
        if seen and step.kind_in("sklearn") == "StandardScaler":
            yield _count(seen[j % len(seen)], sum(weights))
        elif seen:
            yield _count(seen[0], len(cells))
        for name, value in statistics(step, x, weights).items() if any(weights) else ():
            if step[name].value is not None:
                values = stored.get(name) or stored.setdefault(name, step[name].items)
                yield _statistic(name, values[j], value, data, j)


def _count(stored: float, found: float) -> Check:
    if sums_agree(stored, found):
        return same_data()
    where = f"it was fitted to {stored:,.8g} rows, and the data have {found:,.8g}"
    return same_data(1).at(where=where)


def _statistic(name: str, stored: float, found: Statistic, data: Data, j: int) -> Check:
    error = found.error(stored, data.native.is_single)
    check = judged("step statistics", "audit-statistics", error, PassMark(STATISTIC_TOL))
    where = f"{name} of {data.X.column_name(j)} is {stored:.7g}"
    return check.at(where=f"{where}, and the data give {found.value:.7g}")


def _imputer(step: Foreign, data: Data) -> Iterator[Check]:
    strategy, marker = step["strategy"], step["missing_values"].value
    refuse({"an imputer with a callable strategy": callable(strategy.value)})
    for j, (cells, stored) in enumerate(zip(zip(*data.X), step["statistics_"].items)):
        x = [c for c in cells if not is_missing(c) and (is_missing(marker) or c != marker)]
        if marker is not None and str in map(type, x):  # among text, None is a value like any other
            x += [cell for cell in cells if cell is None]
        if x and strategy.is_one_of("mean", "median"):
            found = centre(list(map(float, x)), by_median=strategy.is_one_of("median"))
            yield _statistic(strategy.value, stored, found, data, j)
        elif x and strategy.is_one_of("most_frequent"):
            counts = Counter(x)
            where = f"{shown(stored)} is not the most frequent value of {data.X.column_name(j)}"
            yield _categories(counts[stored] < max(counts.values()), where)


def _encoder(step: Foreign, data: Data) -> Iterator[Check]:
    """Categories that were declared need not occur."""
    for j, (cells, stored) in enumerate(zip(zip(*data.X), step["categories_"].each)):
        found, learnt = ({c for c in each if not is_missing(c)} for each in (cells, stored.items))
        odd = found ^ learnt if step["categories"].is_one_of("auto") else set()
        where = f"{data.X.column_name(j)} and the stored categories differ in {shown(odd)}"
        yield _categories(bool(odd), where)


def _categories(differ: bool, where: str) -> Check:
    check = judged("step statistics", "audit-statistics", int(differ), PassMark(STATISTIC_TOL))
    return check.at(where=where)


CHECKS: dict[str | None, Callable[[Foreign, Data], Iterator[Check]]] = {
    "StandardScaler": _scaler(_standard),
    "MinMaxScaler": _scaler(_min_max),
    "MaxAbsScaler": _scaler(_max_abs),
    "RobustScaler": _scaler(_robust),
    "SimpleImputer": _imputer,
    "OneHotEncoder": _encoder,
    "OrdinalEncoder": _encoder,
}
