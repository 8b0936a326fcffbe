"""What scikit-learn asks of an estimator, and what its users may expect of one.

refml never imports it: whoever asks these questions has loaded it already.
"""

import sys
from collections.abc import Collection
from functools import cache

from refml.errors import InputError

# Its parameters that refml lacks. "Class.name" goes before "name".
ADVICE = {
    "LogisticRegression.C": "use alpha = 1 / C; the default, alpha=0, is no penalty",
    "LogisticRegression.penalty l1_ratio": "alpha sets an L2 penalty, and there is no other kind",
    "LogisticRegression.multi_class": "more than two classes always get the softmax model",
    "LinearRegression.alpha": "use Ridge(alpha)",
    "LinearRegression.tol solver": "the normal equations are solved directly",
    "Ridge.tol solver": "the normal equations are solved directly",
    "C45Classifier.max_depth": "lower confidence or raise min_cases, or use ID3Classifier",
    "C45Classifier.min_samples_leaf min_samples_split": "use min_cases",
    "C45Classifier.ccp_alpha": "a lower confidence prunes more",
    "ID3Classifier.min_impurity_decrease": "use min_gain, in bits",
    "min_samples_leaf min_samples_split ccp_alpha max_leaf_nodes min_weight_fraction_leaf "
    "min_impurity_decrease": "ID3Classifier has max_depth and min_gain, and C45Classifier prunes",
    "criterion": "ID3Classifier splits by entropy, and C45Classifier by gain ratio",
    "categorical_features": "text columns are nominal already, and categories makes others so",
    "splitter max_features": "every column is tried at every node",
    "max_iter": "a fit runs until its certificate holds, or raises and says why",
    "random_state": "no fit is random; cross_validate and grid_search take a seed",
    "metric metric_params": "use p: 1 is manhattan, 2 is euclidean and float('inf') is chebyshev",
    "class_weight": "give fit a sample_weight for each row, if it takes one",
    "probability": "an SVM gives no probabilities; use LogisticRegression, or calibrate it",
    "decision_function_shape break_ties multi_class": "each pair of classes has a machine",
    "penalty": "the penalty is always the squared length of w",
    "fit_intercept intercept_scaling": "an SVM always has an intercept, which is not penalised",
    "positive monotonic_cst": "refml fits no such constraints",
    "n_jobs": "a fit uses one core; cross_validate and grid_search take an executor",
    "verbose": "steps(X, y) yields a record of each step, and explain prints them",
    "warm_start": "every fit starts afresh",
    "copy_X": "X is never changed",
    "cache_size shrinking leaf_size dual": "it only tunes scikit-learn's solver, so leave it out",
}


class UnknownParameterError(InputError, TypeError):
    """Also a `TypeError`, as an unknown keyword is anywhere in Python."""


class NotFittedError(InputError, AttributeError):
    """Also an `AttributeError`, so that `hasattr(estimator, "coef_")` says False."""

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return NotFittedError, self.args  # the subclass below has no name to be found by


def unknown_parameter(owner: str, name: str, known: Collection[str]) -> UnknownParameterError:
    """The error for a parameter that an estimator lacks, with what to use or why there is none."""
    for key, advice in ADVICE.items():
        only_for, _, names = key.rpartition(".")
        if only_for in ("", owner) and name in names.split():
            return UnknownParameterError(f"{owner} has no parameter {name!r}: {advice}")
    return UnknownParameterError(f"{owner} has no parameter {name!r}; it has {', '.join(known)}")


def not_fitted(owner: str) -> NotFittedError:
    """The error for an estimator with no fit, which is scikit-learn's too if that is loaded."""
    theirs = sys.modules.get("sklearn.exceptions")
    kind = _not_fitted_for(theirs.NotFittedError) if theirs else NotFittedError
    return kind(f"this {owner} is not fitted; call fit first")


@cache
def _not_fitted_for(theirs: type) -> type[NotFittedError]:
    return type("NotFittedError", (NotFittedError, theirs), {})


def tags(*, classifier: bool, transformer: bool, pairwise: bool, allow_nan: bool) -> object:
    """The answer to `__sklearn_tags__`, in scikit-learn's own records."""
    utils = sys.modules["sklearn.utils"]
    return utils.Tags(
        estimator_type="classifier" if classifier else "regressor",
        target_tags=utils.TargetTags(required=True),
        classifier_tags=utils.ClassifierTags() if classifier else None,
        regressor_tags=None if classifier else utils.RegressorTags(),
        transformer_tags=utils.TransformerTags() if transformer else None,
        input_tags=utils.InputTags(sparse=True, pairwise=pairwise, allow_nan=allow_nan),
    )
