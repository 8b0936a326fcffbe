"""A LIBSVM model. Its file names no rows, no C and no ε, and keeps eight digits of a vector."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

from refml.auditing.checks import same_data
from refml.auditing.claim import Reading
from refml.auditing.families.machine_checks import Solver
from refml.auditing.families.machines import MachineClaim
from refml.auditing.readers import support
from refml.auditing.readers.data import Data, Options, refuse
from refml.auditing.readers.libsvm_file import LibsvmModel
from refml.errors import InputError
from refml.estimators.inputs import Samples
from refml.estimators.inputs.costs import class_factors, row_costs
from refml.estimators.inputs.kernel_points import kernel_points
from refml.numerics.kernels.kernel import PrecomputedKernel
from refml.numerics.optimality.tolerances import COST_ERROR_OF_FILE, LIBSVM_KKT
from refml.parameters import number
from refml.textbook.matrix import Vector

SOLVER = Solver(LIBSVM_KKT, cost_error=COST_ERROR_OF_FILE)


@dataclass(frozen=True)
class Supplied:
    """What the auditor must supply of a LIBSVM or LIBLINEAR fit, with its targets."""

    C: float
    epsilon: float | None  # None in a classifier
    factors: Sequence[float]  # on C, for each class
    y: Vector  # targets, or indices of classes
    parameters: dict[str, object]
    notes: Sequence[str]


def supplied(classes: list[int], data: Data, options: Options) -> Supplied:
    options.allow_only("C", "class_weight" if classes else "epsilon")
    refuse({"sample_weight; the program takes none, so leave it out": set(data.weights) != {1}})
    defaults = {"C": 1.0} if classes else {"C": 1.0, "epsilon": 0.1}
    given = {name: value for name, value in vars(options).items() if value is not None}
    parameters = defaults | given
    assumed = [f"{name} = {value:g}" for name, value in defaults.items() if name not in given]
    note = f"The file does not say, so the program's default was assumed: {', '.join(assumed)}."
    notes = [note] if assumed else []
    C = number("C", parameters["C"], above=0)
    if not classes:
        epsilon = number("epsilon", parameters["epsilon"], at_least=0)
        return Supplied(C, epsilon, (), data.y.floats(data.X), parameters, notes)
    labels = data.every_class(classes, data.weights)
    factors = list(map(float, class_factors(options.class_weight, classes, labels, data.weights)))
    return Supplied(C, None, factors, labels, parameters, notes)


def read(model: LibsvmModel, data: Data, options: Options) -> Reading:
    classes, given, X = model.labels, supplied(model.labels, data, options), data.X
    costs = row_costs(given.C, [given.factors[int(k)] for k in given.y] if classes else data.s, X)
    machines: list[support.Sparse] = [
        (list(enumerate(c[0] for c in model.coefficients)), -model.rho[0], None)
    ]
    if classes:
        data.every_class(classes, costs)
        machines = support.unpacked(list(zip(*model.coefficients)), model.counts, model.rho)

    stored: dict[int, tuple[float, ...]] = {}
    if isinstance(model.kernel, PrecomputedKernel):
        X = _without_numbers(X)
        row_of = {v: int(x.get(0, 0)) - 1 for v, x in enumerate(model.vectors)}
    else:
        row_of, stored = _located(model, machines, X, given.y, costs)
    parts = support.parts(machines, row_of, given.y, costs, classes)
    points = kernel_points(model.kernel, X, exact=False)
    claim = MachineClaim(
        X, model.kernel, points, costs, parts, len(classes), given.epsilon, SOLVER, stored, True
    )
    return Reading(claim, given.parameters, [same_data()], given.notes)


def _located(
    model: LibsvmModel, machines: Sequence[support.Sparse], X: Samples, y: Vector, costs: Vector
) -> tuple[dict[int, int], dict[int, tuple[float, ...]]]:
    """The row of each support vector; and, by row, the vectors that have lost digits."""
    points, vectors = X.floats(), list(map(_digits, model.vectors))

    def counting_from(first: int) -> tuple[dict[int, int], range]:
        rows = [_digits(dict(enumerate(x, first))) for x in points]
        found = support.located(machines, vectors, rows, y, costs, len(model.labels))
        return found, range(first, first + len(points[0]))

    # The file does not say whether its indices start at 1 or at 0.
    row_of, indices = max(map(counting_from, (1, 0)), key=lambda found: len(found[0]))
    dense = {i: tuple(model.vectors[v].get(j, 0.0) for j in indices) for v, i in row_of.items()}
    return row_of, {i: x for i, x in dense.items() if x != points[i]}


def _digits(vector: Mapping[int, float]) -> Hashable:
    return tuple((j, f"{value:.8g}") for j, value in vector.items() if value)


def _without_numbers(X: Samples) -> Samples:
    """For a precomputed kernel, index 0 holds a row's number."""
    is_numbered = [x[0] for x in X.floats()] == list(range(1, len(X) + 1)) and X.width == len(X) + 1
    if not is_numbered:
        raise InputError("the rows of a precomputed kernel must start with their numbers 1, 2, ...")
    return replace(X, rows=[x[1:] for x in X], columns=None)
