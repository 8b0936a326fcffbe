"""What a reader makes of any model: a claim to have solved a problem, in refml's conventions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from refml.auditing.checks import Check, same_data
from refml.auditing.report import Coefficient, IllPosed, Unnoticed
from refml.estimators.inputs import Samples
from refml.numerics.optimality.tolerances import DOUBLE
from refml.textbook.matrix import Real, Vector


class Mismatch(Exception):
    """What the model stores is not what the data hold, so that nothing else can be checked."""

    def __init__(self, what: str, rows: Sequence[int] = ()) -> None:
        self.check = same_data(len(rows) or 1).at(rows, what)


@dataclass(frozen=True)
class Output:
    """What comes out for one row, from a model's own methods or from its coefficients."""

    values: Vector = ()  # the prediction, or the decision values
    probabilities: Vector = ()
    classes: Collection[int] = ()  # the predicted one; or all that tie for it
    size: Real = 1  # of the terms that make up the values


@dataclass(frozen=True)
class Comparison:
    """An answer beside the optimum. The scores are listed by machine or class, and then by row."""

    objective: float
    optimum: float
    scores: Sequence[Vector]
    changes: Sequence[Vector]  # what the optimum adds to each
    coefficients: Sequence[Coefficient] = ()


@dataclass(frozen=True)
class Variant:
    """The claim that would hold, had a standard mistake been made."""

    mistake: str
    claim: "Claim"
    advice: str = ""


class Claim(ABC):
    """A problem, and an answer to it. Each family of models has a subclass."""

    X: Samples
    most_rows_asked: ClassVar[int] = 1000  # on which the model's own outputs are checked
    is_rounded: ClassVar[bool] = False  # whether the answer is known only to a few digits

    @abstractmethod
    def objective(self) -> str:
        """What the answer is held to, in words and symbols."""

    @abstractmethod
    def checks(self, tol: float | None) -> Iterator[Check]:
        """The conditions that a right answer meets, under the auditor's tolerance if any."""

    @abstractmethod
    def unnoticed(self, tol: float | None) -> Unnoticed:
        """How much the data could change without failing those checks."""

    def assurance(self) -> str:
        """What a pass means, where there is no comparison with the optimum to say it."""
        return "It meets the conditions of an optimum."

    def unchecked(self) -> Iterator[str]:
        """What the checks leave open."""
        return iter(())

    def problems(self) -> Iterator[IllPosed]:
        """Why the problem has no single answer."""
        return iter(())

    def variants(self) -> Iterator[Variant]:
        return iter(())

    def outputs(self, rows: Sequence[int], precision: float) -> list[Output]:
        """What the answer gives at some rows of X."""
        return []

    def comparison(self) -> Comparison | None:
        """With the optimum, in a family that has one."""
        return None

    def is_worth_solving(self, has_passed: bool) -> bool:
        """Whether to make that comparison unasked."""
        return True

    def predicted(self, scores: Vector) -> int | None:
        """The class that one row's scores choose; None in regression."""
        return None

    def probabilities(self, scores: Vector) -> Vector:
        """Of each class, if the scores have that meaning."""
        return ()

    def in_fractions(self) -> "Claim | None":
        """The same claim, to be judged with no rounding; None if that cannot be done."""
        return None


@dataclass(frozen=True)
class Reading:
    """A claim, with what its reader noticed on the way."""

    claim: Claim
    parameters: Mapping[str, object] = field(default_factory=dict)  # under the library's names
    checks: Sequence[Check] = ()
    notes: Sequence[str] = ()
    unchecked: Sequence[str] = ()
    hints: Mapping[str, str] = field(default_factory=dict)  # causes to name if the claim fails
    ask: Callable[[Sequence[int]], list[Output]] | None = None  # the model's own methods, by row
    precision: float = DOUBLE  # of those methods
    counts_rows: bool = False  # whether one of the checks is of a stored number of rows

    def adding(
        self, checks: Sequence[Check] = (), notes: Sequence[str] = (), unchecked: Sequence[str] = ()
    ) -> Self:
        return replace(
            self,
            checks=[*checks, *self.checks],
            notes=[*notes, *self.notes],
            unchecked=[*unchecked, *self.unchecked],
        )

    def counting(self, stored: int) -> Self:
        """With the check of the number of rows that the model says it was fitted to."""
        found = len(self.claim.X)
        where = f"it was fitted to {stored:,} rows, and the data have {found:,}"
        check = same_data(abs(stored - found)).at(where=where if stored != found else "")
        return replace(self.adding([check]), counts_rows=True)
