"""The data of a cross-validation, cut into folds, and the fits to those folds."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from refml.errors import InputError, RefmlError
from refml.estimators.base import Estimator
from refml.estimators.inputs import Samples, Target
from refml.estimators.inputs.samples import as_samples
from refml.estimators.inputs.targets import as_target, as_weights
from refml.estimators.scoring import Outcome, checked_scoring, outcomes
from refml.estimators.wrapper import require_estimator
from refml.numerics.selection.folds import WORD, deal, leave_one_out
from refml.parameters import shown, whole
from refml.tally import tallied
from refml.textbook.cross_validation import training_rows

if TYPE_CHECKING:  # it is slow to import
    from concurrent.futures import Executor

Workers: TypeAlias = "Executor | None"
Job = TypeVar("Job")
Done = TypeVar("Done")

BATCHES = 64  # a process pool is sent the data once for each batch of fits


class Folded:
    """All that another process needs, but for the estimator."""

    def __init__(
        self,
        estimator: Estimator,
        X: object,
        y: object,
        cv: object,
        scoring: object,
        sample_weight: object,
        seed: object,
    ) -> None:
        is_classifier = require_estimator(estimator).is_classifier
        self.X = X = as_samples(X)
        self.y = y = as_target(y, X)
        self.s = as_weights(sample_weight, X)
        self.sample_weight = None if sample_weight is None else self.s
        if not math.isfinite(sum(map(float, self.s))):
            raise InputError("sample_weight adds up to more than a float can hold")
        seed = whole("seed", seed, at_least=0, at_most=WORD - 1)
        if (n := len(X)) < 2:
            raise InputError("cross-validation needs two rows or more")
        # Either way a bad y is refused here, and not in a fold.
        strata = y.classes(X)[1] if is_classifier else [0] * len(y.floats(X))
        if isinstance(cv, str) and cv == "loo":
            self.folds = leave_one_out(n)
        else:
            k = whole('cv, unless it is "loo",', cv, at_least=2, at_most=n)
            self.folds = deal(strata, k, seed)
        self.scoring = checked_scoring(scoring, estimator)
        if self.scoring == "auc":
            _require_both_classes([{strata[i] for i in F if self.s[i]} for F in self.folds])

    def fit_without(self, k: int, estimator: Estimator) -> tuple[Estimator, Samples, Target]:
        """A copy of the estimator, fitted to the other folds; and the X and y of fold k."""
        train = training_rows(self.folds[k], len(self.X))
        seen, unseen = self.X.take(train), self.X.take(self.folds[k])
        if estimator.traits.is_pairwise:
            seen, unseen = seen.take_columns(train), unseen.take_columns(train)
        weights = self.sample_weight and [self.s[i] for i in train]
        fit = estimator.clone().fit(seen, self.y.take(train), weights)
        return fit, unseen, self.y.take(self.folds[k])

    def predict_fold(self, job: tuple[tuple[Estimator, str], int]) -> list[Outcome]:
        """An error keeps its type, and says where it arose."""
        (estimator, label), k = job
        if estimator.traits.is_pairwise and self.X.width != (n := len(self.X)):
            raise InputError(
                f"a precomputed kernel matrix must be square, with {n} values in each row"
            )
        try:
            return outcomes(*self.fit_without(k, estimator))
        except RefmlError as error:
            error.args = (f"{label}fold {k + 1} of {len(self.folds)}: {error}",)
            train = training_rows(self.folds[k], len(self.X))
            vars(error).update(fold=k, training_rows=train)  # a witness weighs those rows
            raise


def _require_both_classes(of_folds: Sequence[set[int]]) -> None:
    if (count := len(set().union(*of_folds))) != 2:
        raise InputError(f"the AUC needs two classes, and y has {count}; try balanced_accuracy")
    if max(map(len, of_folds)) < 2:
        raise InputError("the AUC needs a fold that has rows of both classes; use fewer folds")


def mapped(executor: Workers, work: Callable[[Job], Done], jobs: Sequence[Job]) -> Iterator[Done]:
    """`map`, by the executor if there is one."""
    if executor is None or not jobs:
        return map(work, tallied("fit", jobs, len(jobs)))
    done = executor.map(work, jobs, chunksize=math.ceil(len(jobs) / BATCHES))
    return iter(tallied("fit", done, len(jobs)))


def require_usable(executor: object, cargo: object) -> None:
    """Refuse what is not an executor, and what a process pool could not send to its workers."""
    import pickle
    from concurrent.futures import Executor, ProcessPoolExecutor

    if not isinstance(executor, Executor):
        raise InputError(f"executor must be a concurrent.futures executor, not {shown(executor)}")
    if isinstance(executor, ProcessPoolExecutor):
        try:
            pickle.dumps(cargo)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(
                f"the estimator cannot be sent to another process ({error}); "
                "define its kernel at the top of a module, or use threads"
            ) from None
