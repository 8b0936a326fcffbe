"""A decision tree: the textbook's gains at each node of the fit, and each decision to prune."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum, isclose
from typing import cast

from refml.estimators.inputs.cells import is_missing
from refml.estimators.inputs.tree_columns import codes_of, read_row
from refml.estimators.inputs.tree_table import read_classes
from refml.estimators.models.tree import TreeModel
from refml.estimators.trees import TreeClassifier
from refml.numerics.trees.candidates import Candidate
from refml.numerics.trees.collapse import Collapse
from refml.numerics.trees.grow import Growth
from refml.numerics.trees.pruning import Pruning
from refml.teaching.explanations.page import Fit, Page, named
from refml.text import Verbatim, figure
from refml.textbook import entropy, pruning
from refml.textbook.matrix import Real, exactly, total
from refml.textbook.splits import Case, Split, class_weights, divide, sort_out, weight
from refml.tracing.recording import Line, Textbook
from refml.tracing.values import MOST_ENTRIES

MOST_LINES, MOST_BRANCHES, CONDITIONS_SHOWN = 60, 30, 4
SHORTER = {
    "the gain is below the average": "gain below ḡ",
    "the penalty takes all the gain": "no gain is left",
}


@dataclass(frozen=True)
class Grown:
    """The nodes of a fit. The textbook's cases have numbers, as text, for values and classes."""

    fit: Fit
    model: TreeModel
    nodes: Sequence[Growth]
    reached: dict[int, Sequence[Case]]

    def cases(self, node: Growth) -> Sequence[Case]:
        """Those that reach the node."""
        path = [node]
        while path[-1].node not in self.reached:
            path.append(self.nodes[path[-1].parent or 0])
        for parent, child in zip(path[::-1], path[-2::-1]):
            A = _split(parent.choice.candidates[parent.choice.column or 0])
            v = str(child.branch) if A.threshold is None else ("<=", ">")[child.branch or 0]
            self.reached[child.node] = divide(self.reached[parent.node], A).get(v, [])
        return self.reached[node.node]

    def test(self, column: int, threshold: float | None) -> str:
        return self.fit.columns[column] + ("" if threshold is None else f" ≤ {threshold:.15g}")

    def answer(self, node: Growth) -> str:
        """The branch that leads to the node."""
        choice, branch = self.nodes[node.parent or 0].choice, node.branch or 0
        name = self.fit.columns[choice.column or 0]
        values = self.model.categories[choice.column or 0]
        if values:
            return f"{name} = {values[branch]}"
        return f"{name} {'≤>'[branch]} {choice.threshold:.15g}"

    def path(self, node: Growth) -> str:
        """The last few answers that lead to the node."""
        answers: list[str] = []
        while node.parent is not None and len(answers) < CONDITIONS_SHOWN:
            answers.append(self.answer(node))
            node = self.nodes[node.parent]
        where = ", ".join(["..."] * (node.parent is not None) + answers[::-1])
        return f"the node where {where}" if where else "the root"


def tree(page: Page, fit: Fit, model: TreeModel) -> None:
    nodes = [step for step in fit.records if isinstance(step, Growth)]
    grown = Grown(fit, model, nodes, {0: _cases(fit, model, fsum(nodes[0].weights))})
    mixed = [node for node in nodes if node.choice.candidates or node.entropy or not node.node]
    for number, node in page.abridged(mixed, "node"):
        page.exact = not fit.is_weighted  # counts and their shares read best as fractions
        is_early = number <= (3 if len(fit.X) <= MOST_BRANCHES else 1)
        _node(page, grown, node, in_full=is_early or page.most is None)
    page.exact = False

    decisions = [
        step
        for step in fit.records
        if isinstance(step, Pruning) or (isinstance(step, Collapse) and step.collapsed)
    ]
    if decisions:
        page.heading(
            "Pruning",
            "A leaf with N cases and E errors is expected to make c = E + X errors on new cases, "
            "where X is a pessimistic allowance for small samples.",
        )
    costs: dict[int, float] = {}
    for _, step in page.abridged(decisions, "decision"):
        where = grown.path(nodes[step.node])
        if isinstance(step, Collapse):
            page.add(f"The test at {where} mends no training error, so it goes [c45-collapse].")
        else:
            page.heading(f"Prune {where}?")
            _pruning(page, grown, step, costs, in_full=not costs or page.most is None)

    lines = cast("TreeClassifier", fit.estimator).to_text().splitlines()
    if page.most and len(lines) > MOST_LINES:
        lines[MOST_LINES:] = ["..."]
    page.heading("The tree")
    page.add(Verbatim("\n".join(lines)))


def _cases(fit: Fit, model: TreeModel, size: float) -> list[Case]:
    """The training set, with weights that add up to this size."""
    rows = [i for i, w in enumerate(fit.weights) if w and not is_missing(fit.y[i])]
    _, labels = read_classes(fit.X.take(rows), fit.y.take(rows), model.classes)
    codes, scale = list(map(codes_of, model.categories)), size / fsum(fit.weights[i] for i in rows)
    return [
        Case(
            [
                str(x) if code and x is not None else x
                for x, code in zip(read_row(fit.X, i, codes), codes)
            ],
            str(label),
            scale * float(fit.weights[i]) if fit.is_weighted else 1,
        )
        for i, label in zip(rows, labels)
    ]


def _split(candidate: Candidate) -> Split:
    return Split(candidate.column, candidate.between[0] if candidate.between else None)


def _node(page: Page, grown: Grown, node: Growth, in_full: bool) -> None:
    D, choice, book = grown.cases(node), node.choice, Textbook()
    n = class_weights(D, classes := [str(k) for k, w in enumerate(node.weights) if w])
    names = [str(grown.model.classes[int(k)]) for k in classes]
    counts = ", ".join(f"{figure(page.shown(n[k]))} {name}" for k, name in zip(classes, names))
    if node.node and not choice.candidates:
        page.add(f"At {grown.path(node)}, the cases are {counts}. A leaf: {choice.reason}.")
        return
    page.heading(f"At {grown.path(node)}", f"The cases D are {counts}.")
    book[entropy.entropy](exactly([list(n.values())])[0])
    page.work(named(book.lines)["H"])

    branches: list[list[object]] = []
    merits: list[list[object]] = []
    worked: list[tuple[str, list[Line]]] = []
    shown = len(classes) * (len(classes) <= MOST_ENTRIES)
    has_gaps = False
    is_penalised = any(each.penalty for each in choice.candidates)
    for each in choice.candidates:
        test, values = grown.test(each.column, each.threshold), grown.model.categories[each.column]
        known, missing = sort_out(D, _split(each))
        if len(known) < 2 or (values is None and not each.between):
            continue
        has_gaps |= bool(missing)
        outcomes = sorted(known, key=int if values else str)
        n_v = exactly([list(class_weights(known[v], classes).values()) for v in outcomes])
        for v, row in zip(outcomes, n_v):
            label = (
                str(values[int(v)]) if values else f"{v.replace('<=', '≤')} {each.threshold:.15g}"
            )
            branches.append(
                [
                    grown.fit.columns[each.column] * (v == outcomes[0]),
                    label,
                    *row[:shown],
                    entropy.entropy(row),
                ]
            )
        lines = _merits(n_v, exactly([[weight(missing)]])[0][0])
        H_after, *_, g, H_A, g_R = (line.result for line in lines)
        penalised = [each.penalty, max(each.ratio, 0)] if is_penalised else [g_R]
        reason = SHORTER.get(each.ruled_out or "", each.ruled_out)
        verdict = "chosen" if each.column == choice.column else reason
        numbers = (round(cast("float", x), 6) for x in (H_after, g, H_A, *penalised))
        merits.append([test, *numbers, verdict])
        if each.column == choice.column or page.most is None:
            worked.append((test, lines))

    if in_full and merits:
        page.add("Each test divides the cases, and each branch has an entropy of its own:")
        page.table(["test", "branch", *names[:shown], "entropy"], branches, MOST_BRANCHES)
        for test, lines in worked:
            page.add(f"For {test}, where H_after is H(D|A), g the gain and g_R the ratio:")
            for line in lines:
                page.work(line)
    if merits:
        header = ["test", "H(D|A)", "gain", "split info", *["penalty"] * is_penalised, "ratio", ""]
        page.table(header, merits)
    if has_gaps and in_full:
        page.add(
            "Where a column has missing values, its gain is not H less H(D|A). It is that of the "
            "cases with a value, times their share of all [tree-gain-missing]."
        )
    if is_penalised and not node.node:
        page.add(
            "Beyond the textbook, C4.5 takes from a threshold's gain the bits that name it, before "
            "it finds the ratio [c45-penalty]. --no-threshold-penalty leaves that out."
        )
    if choice.average_gain is not None:
        remark = f"the average gain{' less penalty' * is_penalised}, to be reached"
        page.state("c45-average-gain", remark, g_bar=choice.average_gain)
    if choice.column is None:
        page.add(f"A leaf: {choice.reason}.")
        return
    is_snapped = choice.threshold != choice.candidates[choice.column].threshold
    snapped = " The midpoint moves down to a value in the data [c45-snap]." * is_snapped
    page.add(f"Split on {grown.test(choice.column, choice.threshold)}: {choice.reason}.{snapped}")


def _merits(n: Sequence[Sequence[Real]], missing: Real) -> list[Line]:
    """The lines that give H(D|A), the gain, the split information and the ratio."""
    book = Textbook(keep=lambda statement: statement.tags[0].slug != "tree-entropy")
    g = book[entropy.gain](n, missing)
    H_A = book[entropy.split_information](list(map(total, n)), missing)
    book[entropy.gain_ratio](g, H_A)
    line, gains = named(book.lines), [line for line in book.lines if line.target == "g"]
    return [line["H_after"], *gains[: 1 + bool(missing)], line["H_A"], line["g_R"]]


def _pruning(
    page: Page, grown: Grown, step: Pruning, costs: dict[int, float], in_full: bool
) -> None:
    """`costs` gathers what each subtree is expected to cost once it has been pruned."""
    CF = float(grown.fit.estimator.fitted.params["confidence"])

    def as_leaf(weights: Sequence[float]) -> dict[str, Line]:
        book = Textbook()
        book[pruning.leaf_cost]([w for w in weights if w], CF)
        return named(book.lines) | {x.call.function: x for x in book.lines if x.target == "return"}

    rows: list[list[object]] = []
    for child in (grown.nodes[k] for k in step.before.children):
        if child.node in costs:
            rows.append([grown.answer(child), None, None, None, costs[child.node]])
        elif any(child.weights):
            N, E, c = (cast("float", as_leaf(child.weights)[x].result) for x in "NEc")
            rows.append([grown.answer(child), N, E, c / N, c])
    # A branch that has been raised has other cases than it was grown with.
    if isclose(fsum(cast("float", row[-1]) for row in rows), step.tree_cost):
        page.table(["branch", "N", "E", "U = c / N", "c"], rows)

    page.add("As one leaf:")
    line = as_leaf(step.before.weights)
    allowance = ["X_0", "X"] if cast("float", line["E"].result) < 1 else ["z", "p", "U", "X_normal"]
    for name in [*["N", "E", *allowance] * in_full, "c"]:
        page.work(line[name])
    page.state(
        "c45-prune-choice", c_tree=step.tree_cost, c_leaf=step.leaf_cost, c_branch=step.branch_cost
    )
    page.add(
        f"So: {step.action}." + " (c_branch is the cost of the heaviest branch alone.)" * in_full
    )
    costs[step.node] = step.leaf_cost if step.action == "make a leaf" else step.tree_cost
