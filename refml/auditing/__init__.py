"""Is a fitted model, ours or anyone's, the right one for its training data?"""

from collections.abc import Mapping
from dataclasses import replace

from refml.auditing.claim import Mismatch
from refml.auditing.judging import OTHER_DATA, judge
from refml.auditing.readers import Options, handed_over, training_data
from refml.auditing.record import file_hashes, record
from refml.auditing.report import Audit, names_of
from refml.errors import InputError, RefmlError
from refml.estimators.inputs import Column, Inputs
from refml.parameters import flag, number

__all__ = ["Audit", "audit"]


def audit(
    model: object,
    X: Inputs,
    y: Column | str,
    *,
    sample_weight: Column | None = None,
    tol: float | None = None,
    exact: bool = False,
    refit: bool | None = None,
    family: str | None = None,
    alpha: float | None = None,
    C: float | None = None,
    epsilon: float | None = None,
    class_weight: Mapping[int, float] | str | None = None,
    queries: Inputs | None = None,
) -> Audit:
    """Check a model against the data that it was fitted to. One that it cannot judge is refused.

    model: fitted by refml, scikit-learn or statsmodels; a dict or Series of coefficients; or the
        path of a refml, LIBSVM or LIBLINEAR model, or of a table of coefficients.
    y: the targets, or the name of their column in X.
    tol: the largest violation to accept; by default, three times the library's default tolerance.
    exact: evaluate in rational arithmetic, where the model allows.
    refit: whether to compare with the optimum; by default, unless that would be slow.
    family, alpha: for a table of coefficients, "linear" or "logistic", and any ridge penalty.
    C, epsilon, class_weight: the -c, -p and -wi that a LIBSVM or LIBLINEAR file leaves out.
    queries: the points whose neighbours are checked; by default, some at and between the rows.

    >>> from refml import SVC
    >>> X, y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    >>> model = SVC(kernel="linear").fit(X, y)
    >>> audit(model, X, y).ok, audit(model, X, [1, -1, -1]).ok
    (True, False)
    >>> audit({"(Intercept)": "1.167", "x": "1.50"}, [[0], [1], [2]], [1, 3, 4], family="linear").ok
    True
    """
    tol = None if tol is None else number("tol", tol, at_least=0)
    exact, refit = flag("exact", exact), None if refit is None else flag("refit", refit)
    source, data = handed_over(model), training_data(X, y, sample_weight)
    vectors = [data.y.values, *[data.weights] * data.is_weighted]
    identity = replace(record(data.X.rows, vectors, source.versions), files=file_hashes(model))
    blank = Audit(source.title, data.X, names_of(data.X), data.y.name, identity, [])
    try:
        reading = source.read(data, Options(family, alpha, C, epsilon, class_weight, queries))
        return judge(replace(blank, X=reading.claim.X), reading, tol, exact, refit)
    except Mismatch as mismatch:
        meaning = f"It does not match the data: {mismatch.check.where}. {OTHER_DATA}"
        return replace(blank, checks=[mismatch.check], meaning=meaning, not_checked=["all else"])
    except RefmlError:
        raise
    except (OverflowError, ValueError) as error:  # `fsum` has a ValueError for ∞ − ∞
        raise InputError("the model cannot be judged: its numbers overflow a float") from error
