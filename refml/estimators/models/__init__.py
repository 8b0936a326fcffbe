"""What a fit leaves behind: frozen records of plain data, each with its file schema and its rules.

Take a `Model` apart with `match` and `assert_never`, by class or, to load no other model's code,
by its `kind`. The unions exist for the type checker only, for the same reason.
"""

from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from refml.estimators.models.linear import LinearCertificate, LinearModel, LogisticModel
    from refml.estimators.models.machines import SupportVectorModel
    from refml.estimators.models.neighbors import NeighborsModel
    from refml.estimators.models.primal import PrimalModel
    from refml.estimators.models.tree import TreeModel
    from refml.estimators.models.wrappers import OneHotModel, StandardizedModel
    from refml.numerics.optimality.gradient import GradientCertificate
    from refml.numerics.optimality.kkt import KKTCertificate
    from refml.numerics.regression.least_squares import LeastSquaresStep
    from refml.numerics.regression.newton import Move
    from refml.numerics.svm.machine import MachineStep
    from refml.numerics.svm.one_against_one import Contest
    from refml.numerics.trees.c45 import TreeStep

    Certified: TypeAlias = SupportVectorModel | PrimalModel | LinearModel | LogisticModel
    Model: TypeAlias = Certified | NeighborsModel | TreeModel | StandardizedModel | OneHotModel
    Certificate: TypeAlias = KKTCertificate | GradientCertificate | LinearCertificate
    Step: TypeAlias = Contest | MachineStep | Move | LeastSquaresStep | TreeStep
else:
    Model = Certificate = Step = object
