"""Classical machine learning in pure Python, traced line for line to its formulas."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# A name is imported when it is first used, so that a command pays only for what it runs.
_HOMES = {
    "errors": (
        "ConvergenceError IndefiniteKernelError InputError NotSeparableError RefmlError "
        "SeparationError SingularMatrixError"
    ),
    "estimators.matrix": "Matrix",
    "algorithms.kernels.vectors": "GaussianKernel LinearKernel PolynomialKernel",
    "algorithms.kernels.subsequence": "SubsequenceKernel",
    "algorithms.kernels.rkhs": "KernelExpansion",
    "algorithms.kernels.feature_map": "polynomial_features",
    "estimators.svc": "SVC",
    "estimators.svr": "SVR",
    "estimators.primal_svc": "PrimalSVC",
    "estimators.least_squares": "LinearRegression Ridge",
    "estimators.logistic": "LogisticRegression",
    "estimators.kd_tree": "KDTree",
    "estimators.neighbors": "KNeighborsClassifier KNeighborsRegressor",
    "estimators.trees": "C45Classifier ID3Classifier",
    "estimators.standardized": "Standardized",
    "estimators.one_hot": "OneHot",
    "estimators.selection": "cross_validate grid_search",
    "formats.tables": "read_table",
    "formats.examples": "load_example",
    "formats.models": "load save",
    "auditing": "audit",
    "teaching.explanations": "explain",
    "teaching.pictures": "plot",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'refml' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"refml.{_HOME_OF[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
