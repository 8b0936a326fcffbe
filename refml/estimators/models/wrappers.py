"""What `Standardized` and `OneHot` learn about the columns, with the estimator inside."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from refml.estimators.base import Estimator
from refml.estimators.inputs import Label
from refml.estimators.models.rules import Rules
from refml.forms import FINITE, FLAG, NULL, TEXT, WHOLE, record, tuple_of
from refml.numerics.selection.one_hot import Encoding
from refml.numerics.selection.scaling import Scaling

SCALING = record(Scaling, centre=FINITE, scale=FINITE)
ENCODING = record(Encoding, levels=tuple_of(TEXT), shares=tuple_of(FINITE), first=WHOLE)


@dataclass(frozen=True)
class WrapperModel:
    estimator: Estimator  # fitted to the transformed rows; a file holds it as it does the outer one

    @property
    def classes(self) -> Sequence[Label]:
        return self.estimator.fitted.classes


@dataclass(frozen=True)
class StandardizedModel(WrapperModel):
    kind: ClassVar[Literal["standardized"]] = "standardized"
    scalings: tuple[Scaling, ...]  # one for each column
    exact: bool = False  # whether the scaled values are kept as fractions

    schema: ClassVar = {"scalings": tuple_of(SCALING), "exact": FLAG.optional()}

    def rules(self, width: int | None, is_classifier: bool) -> Rules:
        inner_width = self.estimator.fitted.width
        yield len(self.scalings) == width == inner_width, "each column needs a scaling"
        yield all(each.scale > 0 for each in self.scalings), "each scale must be positive"


@dataclass(frozen=True)
class OneHotModel(WrapperModel):
    kind: ClassVar[Literal["one-hot"]] = "one-hot"
    encodings: tuple[Encoding | None, ...]  # one for each column; None for a numeric one

    schema: ClassVar = {"encodings": tuple_of(ENCODING | NULL)}

    def rules(self, width: int | None, is_classifier: bool) -> Rules:
        yield len(self.encodings) == (width or 0), "encodings must have an entry for each column"
        for e in filter(None, self.encodings):
            yield len(e.shares) == len(e.levels) > 0, "each level needs its share"
            yield e.first in (0, 1), "first must be 0 or 1"
        encoded = sum(len(e.levels) - e.first if e else 1 for e in self.encodings)
        yield encoded == (self.estimator.fitted.width or 0), f"the inner width must be {encoded}"
