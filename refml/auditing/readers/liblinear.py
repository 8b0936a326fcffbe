"""LIBLINEAR's problems, whether they come in its own files or through scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from refml.auditing.claim import Claim, Reading
from refml.auditing.families.hinge import HingeClaim
from refml.auditing.families.linear import LinearClaim
from refml.auditing.families.one_against_rest import OneAgainstRest
from refml.auditing.readers.data import Data, Options
from refml.auditing.readers.libsvm import supplied
from refml.auditing.readers.libsvm_file import LiblinearModel
from refml.errors import InputError
from refml.estimators.inputs import Label
from refml.numerics.optimality.linear import Binomial, Miss
from refml.numerics.optimality.tolerances import LIBLINEAR, Tolerances
from refml.parameters import shown
from refml.textbook.matrix import Matrix, Vector

LOSSES: dict[str, Miss | Binomial] = {
    "LR": Binomial(),
    "L1LOSS_SVC": Miss(1, None),
    "L2LOSS_SVC": Miss(2, None),
    "L1LOSS_SVR": Miss(1),
    "L2LOSS_SVR": Miss(2),
}
PENALISED_B = "LIBLINEAR penalises the intercept like any other coefficient, which is not standard."
STOPS_EARLY = {
    "stopping rule": "If the data and the parameters are right, LIBLINEAR stopped short of the "
    "optimum, as it often does. Scale the columns, or lower its tolerance."
}


@dataclass(frozen=True)
class Problem:
    loss: Miss | Binomial
    is_l1: bool
    C: float
    bias: float  # 0 for no intercept
    usual: Tolerances

    def regression(self, data: Data, coefficients: Matrix) -> Reading:
        return self._reading(self._claim(data, data.y.floats(data.X), data.s, coefficients))

    def classification(
        self, data: Data, classes: Sequence[Label], factors: Vector, coefficients: Matrix
    ) -> Reading:
        """With two classes there is one row of coefficients, for the later."""
        labels = data.every_class(classes, data.weights)
        negative = 0.0 if isinstance(self.loss, Binomial) else -1.0

        def against_the_rest(k: int, row: Vector) -> LinearClaim:
            rest = factors[0] if len(classes) == 2 else 1  # a class weight counts for its own fit
            s = [s_i * (factors[k] if label == k else rest) for s_i, label in zip(data.s, labels)]
            y = [1.0 if label == k else negative for label in labels]
            return self._claim(data, y, s, Matrix([row]))

        if len(classes) == 2:
            return self._reading(against_the_rest(1, coefficients[0]))
        parts = {
            f"class {shown(classes[k])}": against_the_rest(k, row)
            for k, row in enumerate(coefficients)
        }
        return self._reading(OneAgainstRest(data.X, parts))

    def _claim(self, data: Data, y: Vector, s: Vector, coefficients: Matrix) -> LinearClaim:
        l2, l1 = (0.0, 1.0) if self.is_l1 else (0.5, 0.0)
        terms = coefficients, self.usual, bool(self.bias), self.C, l2, l1, self.bias
        if isinstance(self.loss, Miss) and self.loss.power == 1:
            return HingeClaim(data.X, y, s, self.loss, *terms)
        return LinearClaim(data.X, y, s, self.loss, *terms)

    def _reading(self, claim: Claim) -> Reading:
        return Reading(claim, notes=[PENALISED_B] * bool(self.bias), hints=STOPS_EARLY)


def read(model: LiblinearModel, data: Data, options: Options) -> Reading:
    penalty, _, name = model.solver.removesuffix("_DUAL").partition("_")
    loss = LOSSES.get(name)
    if not loss or penalty not in ("L1R", "L2R") or (penalty, name[:2]) == ("L1R", "L1"):
        raise InputError(
            f"solver_type {shown(model.solver)} is not supported; train with another -s"
        )
    if name.endswith("SVR") == bool(model.labels):
        raise InputError("a classifier's file must have a line of labels, and no other may")
    given, d = supplied(model.labels, data, options), len(model.rows[0]) - bool(model.bias)
    # LIBLINEAR knows nothing of last columns that are all zero.
    unseen = [0.0] * ((data.X.width or 0) - d) if not any(any(x[d:]) for x in data.X) else []
    data = data.with_columns((), d + len(unseen))
    rows = Matrix([*v[:d], *unseen, v[-1] * model.bias] for v in model.rows)
    if isinstance(loss, Miss) and given.epsilon is not None:
        loss = Miss(loss.power, given.epsilon)
    problem = Problem(loss, penalty == "L1R", given.C, model.bias, LIBLINEAR)
    if not model.labels:
        reading = problem.regression(data, rows)
    elif len(model.labels) == 2:  # the positive class comes first
        reading = problem.classification(data, model.labels[::-1], given.factors[::-1], rows)
    else:
        reading = problem.classification(data, model.labels, given.factors, rows)
    return replace(reading.adding(notes=given.notes), parameters=given.parameters)
