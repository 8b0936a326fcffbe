"""What `PrimalSVC` finds."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from refml.estimators.inputs import Label
from refml.estimators.models.linear import GRADIENT
from refml.estimators.models.machines import KKT, VECTOR
from refml.estimators.models.rules import Rules, machine_rules
from refml.forms import COEFFICIENT, LABEL, list_of, record
from refml.numerics.svm.primal import Plane
from refml.textbook.matrix import Vector

PLANE = record(Plane, w=VECTOR, b=COEFFICIENT, certificate=(GRADIENT | KKT).or_none())


@dataclass(frozen=True)
class PrimalModel:
    kind: ClassVar[Literal["primal"]] = "primal"
    planes: list[Plane]  # one for each pair of classes
    classes: list[Label]

    schema: ClassVar = {"planes": list_of(PLANE), "classes": list_of(LABEL)}

    @property
    def coefficients(self) -> list[Vector]:
        return [(*plane.w, plane.b) for plane in self.planes]

    def rules(self, width: int | None, is_classifier: bool) -> Rules:
        yield from machine_rules([plane.b for plane in self.planes], self.classes, is_classifier)
        yield all(len(plane.w) == width for plane in self.planes), "w must match width"
