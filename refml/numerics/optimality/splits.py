"""Whether a tree that was grown greedily took a best split at each node. Any tie is allowed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import fsum, inf, isclose, log2, sqrt
from operator import mul
from typing import TypeAlias

from refml.numerics.linalg.vector import EPSILON, mean, variance
from refml.numerics.optimality.verdict import PassMark

Row: TypeAlias = Sequence[float | None]  # a nominal value is its index; None is missing
Sums: TypeAlias = Sequence[float]  # the weight of each class; in regression, Σsᵢ and Σsᵢyᵢ
Case: TypeAlias = tuple[Row, Sums]  # a row, with what it adds to the sums of a node

GAIN_TOL = 1e-10  # [audit-purity]
SUMS = PassMark(1e-9, most_rounding=1e-5)  # [audit-same-tree]


@dataclass(frozen=True)
class Criterion:
    """What a split is to raise: `purity` is −W times the impurity, but for terms that cancel."""

    weight: Callable[[Sums], float]
    purity: Callable[[Sums], float]


def entropy_purity(W: Sums) -> float:  # [audit-purity]
    T = fsum(W)
    return fsum([W_c * log2(W_c / T) for W_c in W if W_c and W_c / T])


ENTROPY = Criterion(fsum, entropy_purity)
GINI = Criterion(fsum, lambda W: fsum(map(mul, W, W)) / fsum(W))  # [audit-purity]
SQUARED_ERROR = Criterion(lambda S: S[0], lambda S: S[1] * S[1] / S[0])  # [audit-purity]


@dataclass(frozen=True)
class GivenNode:
    """A node of anyone's tree. With no threshold, value k of the column leads to child k."""

    sums: Sums
    column: int | None = None  # None in a leaf
    threshold: float | None = None  # a value up to it leads to the first child
    children: Sequence[int] = ()  # indices among the claims, of which the root is 0


@dataclass(frozen=True)
class Rules:
    """What a tree was grown under."""

    criterion: Criterion = ENTROPY
    min_leaf_rows: int = 1
    min_leaf_weight: float = 0.0
    min_rows: int = 0  # of a node that is split
    max_depth: float = inf
    max_leaves: float = inf
    min_gain: float = 0.0
    min_weighted_gain: float = 0.0  # the gain times the node's share of all the weight
    min_errors: float = 0.0  # the weight outside the heaviest class, in a node that is split


@dataclass(frozen=True)
class Split:
    """A test that divides the rows of a node."""

    gain: float
    column: int
    between: tuple[float, float] | None = None  # the values on either side of a numeric cut


@dataclass(frozen=True)
class Finding:
    """What the data say of one node."""

    node: int
    depth: int
    rows: int  # how many reach it
    sums: Sums  # of those rows
    weight_error: float
    gain: float | None  # of its own test; None in a leaf
    best: Split | None  # None if the rows are pure, or if no test divides them

    @property
    def shortfall(self) -> float:  # [split-shortfall]
        return max(0.0, self.best.gain - self.gain) if self.best and self.gain is not None else 0.0


@dataclass(frozen=True)
class SplitReport:
    shortfall: float  # the greatest
    weight_error: float  # the greatest, as a share of the node's weight
    unfinished: list[int]  # the leaves that are impure though a test divides their rows
    findings: list[Finding]  # one for each node, the greatest shortfall first


def check_splits(
    tree: Sequence[GivenNode],
    X: Sequence[Row],
    y: Sequence[float],
    s: Sequence[float],
    nominal: frozenset[int] = frozenset(),
    rules: Rules = Rules(),
) -> SplitReport:
    """Send the rows down the tree, and at each node try every test that they allow."""
    criterion, width = rules.criterion, len(tree[0].sums)
    rows = [(x, sums_of(y_i, s_i, criterion, width)) for x, y_i, s_i in zip(X, y, s)]
    findings: list[Finding] = []
    pending: list[tuple[int, int, list[Case]]] = [(0, 0, list(rows))]
    while pending:  # [split-check 1]
        i, depth, cases = pending.pop()
        node, cases = tree[i], [case for case in cases if any(case[1])]

        # [split-check 2]
        sums = added(cases) or [0.0] * width
        tests = splits(cases, nominal, rules) if is_impure(cases, sums, criterion) else iter(())
        best, own = max(tests, key=lambda test: test.gain, default=None), None
        if node.column is not None:
            own, parts = apply_test(node, node.column, cases, criterion)
            pending += [(child, depth + 1, part) for child, part in zip(node.children, parts)]
        findings.append(
            Finding(i, depth, len(cases), sums, weight_error(node.sums, sums), own, best)
        )

    findings.sort(key=lambda f: (-f.shortfall, f.node))  # [split-shortfall]
    unfinished = [f.node for f in findings if f.gain is None and f.best]  # [split-unfinished]
    worst_weights = max(f.weight_error for f in findings)  # [split-weight-error]
    return SplitReport(findings[0].shortfall, worst_weights, unfinished, findings)


def sums_of(y: float, s: float, criterion: Criterion, classes: int) -> Sums:  # [audit-purity]
    """What one row adds to the sums of a node."""
    return [s, s * y] if criterion is SQUARED_ERROR else [s * (c == y) for c in range(classes)]


def is_impure(cases: list[Case], sums: Sums, criterion: Criterion) -> bool:  # [audit-purity]
    """Whether the cases have two classes, or targets that vary by more than the tolerance."""
    if criterion is not SQUARED_ERROR or not cases:
        return len([W_c for W_c in sums if W_c > 0]) > 1
    return gain([S for _, S in cases], 0, criterion) > GAIN_TOL


def gain(branches: Sequence[Sums], missing: float, criterion: Criterion) -> float:
    """The fall in impurity from knowing the branch; `missing` weighs the rows that have none."""
    # [audit-purity]
    if not (branches := list(filter(any, branches))):
        return 0.0
    known = [fsum(entries) for entries in zip(*branches)]
    rise = fsum(map(criterion.purity, branches)) - criterion.purity(known)
    return max(rise, 0.0) / (criterion.weight(known) + missing)


def splits(cases: list[Case], nominal: frozenset[int], rules: Rules) -> Iterator[Split]:
    """For each column, the best test that divides the cases."""
    for j in range(len(cases[0][0])):
        known = [(value, S) for x, S in cases if (value := x[j]) is not None]
        # [audit-purity]
        missing = fsum(rules.criterion.weight(S) for x, S in cases if x[j] is None)

        if j in nominal:  # [split-alternatives 1]
            groups: dict[float, list[Case]] = defaultdict(list)
            for value, S in known:
                groups[value].append(((), S))
            if len(groups) > 1:
                yield Split(gain(list(map(added, groups.values())), missing, rules.criterion), j)
        elif cut := best_cut(sorted(known, key=lambda pair: pair[0]), rules):
            between, branches = cut
            yield Split(gain(branches, missing, rules.criterion), j, between)


def best_cut(
    ordered: list[tuple[float, Sums]], rules: Rules
) -> tuple[tuple[float, float], list[Sums]] | None:
    """The values on either side of the best cut that leaves enough on both, and its branches."""
    # [split-alternatives 2]
    values, sums = [value for value, _ in ordered], [S for _, S in ordered]
    up_to, down_to = running_totals(sums), running_totals(sums[::-1])[::-1]
    weight, purity = rules.criterion.weight, rules.criterion.purity

    # [audit-stopping 1]
    cuts = range(rules.min_leaf_rows, len(values) - rules.min_leaf_rows + 1)
    allowed = [i for i in cuts if values[i - 1] < values[i]]
    if least := rules.min_leaf_weight * (1 + GAIN_TOL):
        allowed = [i for i in allowed if min(weight(up_to[i - 1]), weight(down_to[i])) >= least]

    # [audit-purity]
    i = max(allowed, key=lambda i: purity(up_to[i - 1]) + purity(down_to[i]), default=0)
    return ((values[i - 1], values[i]), [up_to[i - 1], down_to[i]]) if i else None


def apply_test(
    node: GivenNode, j: int, cases: list[Case], criterion: Criterion
) -> tuple[float, list[list[Case]]]:
    """The gain of a node's test, and the cases that it sends to each child."""
    parts: list[list[Case]] = [[] for _ in node.children]
    unknown: list[Case] = []
    for x, S in cases:  # [tree-test 3]
        if (value := x[j]) is None:
            unknown.append((x, S))
        else:
            # [tree-test 1] [tree-test 2]
            parts[int(value if node.threshold is None else value > node.threshold)].append((x, S))
    branches = [added(part) for part in parts]  # [tree-class-weights]
    T = fsum(criterion.weight(branch) for branch in branches if branch)  # [tree-fractional-cases]
    for part, branch in zip(parts, branches):  # [tree-fractional-cases]
        if part:
            share = criterion.weight(branch) / T
            part.extend((x, [entry * share for entry in S]) for x, S in unknown)
    missing = fsum(criterion.weight(S) for _, S in unknown)  # [audit-purity]
    return gain(branches, missing, criterion), parts  # [audit-purity]


def added(cases: list[Case]) -> Sums:  # [tree-class-weights]
    """The sums of some cases; empty if there are none."""
    return [fsum(entries) for entries in zip(*[S for _, S in cases])]


def running_totals(sums: list[Sums]) -> list[Sums]:  # [split-alternatives 2]
    """The sums of the first case, of the first two, and so on."""
    return list(zip(*map(accumulate, zip(*sums))))


def weight_error(claimed: Sums, found: Sums) -> float:  # [split-weight-error]
    """The greatest difference in one of the sums, as a share of the greater total."""
    difference = max(abs(a - b) for a, b in zip(claimed, found))
    return difference and difference / max(fsum(map(abs, claimed)), fsum(map(abs, found)))


def are_alike(a: GivenNode, b: GivenNode) -> bool:  # [audit-same-tree]
    """Whether two nodes have one test and the same sums, but for rounding."""
    same_cut = isclose(a.threshold or 0, b.threshold or 0, rel_tol=1e-15)
    return a.column == b.column and same_cut and weight_error(a.sums, b.sums) <= SUMS.tolerance


def leaf_of(tree: Sequence[GivenNode], x: Sequence[float]) -> GivenNode:  # [audit-outputs]
    """Where a row of numbers ends up."""
    node = tree[0]
    while node.column is not None and node.threshold is not None:
        node = tree[node.children[x[node.column] > node.threshold]]
    return node


def mean_of(sums: Sums) -> float:  # [audit-outputs]
    return sums[1] / sums[0]


def standardised(
    tree: Sequence[GivenNode], y: Sequence[float], s: Sequence[float], rules: Rules
) -> tuple[list[GivenNode], list[float], Rules, float]:
    """A regression tree in standard deviations of y, and what floats can have lost of a gain."""
    # [audit-regression-tree]
    m, v = float(mean(y, s)), float(variance(y, s)) or 1.0
    sums = ([W, (S - m * W) / sqrt(v)] for W, S in (node.sums for node in tree))
    return (
        [replace(node, sums=each) for node, each in zip(tree, sums)],
        [(y_i - m) / sqrt(v) for y_i in y],
        replace(rules, min_weighted_gain=rules.min_weighted_gain / v),
        16 * EPSILON * m * m / v,
    )


def wrong_stops(
    tree: Sequence[GivenNode], report: SplitReport, rules: Rules
) -> Iterator[tuple[int, str]]:
    """Each node that breaks a stopping rule, and how."""
    # [audit-stopping 2]
    weight, leaves = rules.criterion.weight, len([node for node in tree if not node.children])
    whole = max(weight(found.sums) for found in report.findings)
    if leaves > rules.max_leaves:
        yield 0, "has too many leaves"

    for found in report.findings:  # [audit-stopping 2]
        W, best = weight(found.sums), found.best.gain if found.best else found.gain or 0.0
        is_small = found.rows < rules.min_leaf_rows or W < rules.min_leaf_weight * (1 - GAIN_TOL)
        if found.depth and found.rows and is_small:
            yield found.node, "is too small"

        # [audit-stopping 3]
        spare = min(best - rules.min_gain, W / whole * best - rules.min_weighted_gain)
        must_stop = found.depth >= rules.max_depth or found.rows < rules.min_rows
        if found.gain is not None and (must_stop or spare < -3 * GAIN_TOL):
            yield found.node, "should be a leaf"

        # [audit-stopping 4]
        gains_little = (rules.min_gain or rules.min_weighted_gain) and spare < GAIN_TOL
        errs_little = 0 <= W - max(found.sums) < rules.min_errors * (1 - 1e-11)
        may_stop = must_stop or leaves >= rules.max_leaves or gains_little or errs_little
        if found.gain is None and found.best and not may_stop:
            yield found.node, "should be split"
