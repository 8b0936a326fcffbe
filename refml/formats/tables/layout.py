"""What a model remembers of its training file, so as to find the same columns in another."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from refml.errors import InputError
from refml.estimators.inputs import Label

Role: TypeAlias = Literal["number", "text", "string", "target", "dropped"]
DecimalMark: TypeAlias = Literal[".", ","]
# Where the names of columns come from. Without a header they are x1, x2, ...
Naming: TypeAlias = Literal["header", "position", "index"]


@dataclass(frozen=True)
class Layout:
    """The name and the role of each column of the training file, in that file's order.

    A "string" column is the only input, and gives strings in place of rows. `classes` is None
    for a numeric target.
    """

    names: tuple[str, ...]
    roles: tuple[Role, ...]
    naming: Naming = "header"
    classes: tuple[Label, ...] | None = None
    decimal: DecimalMark = "."
    na: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        roles = [*self.inputs.values()]
        if not (
            len(self.roles) == len(self.names) == len(set(self.names))
            and self.roles.count("target") == 1
            and (roles == ["string"] or (roles and {*roles} <= {"number", "text"}))
        ):
            raise InputError("a layout needs distinct names, a role for each, inputs and a target")

    @property
    def inputs(self) -> dict[str, Role]:
        """The columns that the model reads."""
        pairs = zip(self.names, self.roles)
        return {name: role for name, role in pairs if role not in ("target", "dropped")}

    @property
    def target(self) -> str:
        return self.names[self.roles.index("target")]

    def arrangements(self, width: int, with_target: bool) -> list[tuple[str, ...]]:
        """What the columns of a file could be, given only how many it has."""
        omissions = [(), ("dropped",)]
        if not with_target:
            omissions += [("target",), ("target", "dropped")]
        candidates = (
            tuple(name for name, role in zip(self.names, self.roles) if role not in omitted)
            for omitted in omissions
        )
        return [names for names in dict.fromkeys(candidates) if len(names) == width]

    def names_by_position(self, width: int, with_target: bool) -> tuple[str, ...]:
        """The names for the columns of a file that does not have the model's header."""
        found = self.arrangements(width, with_target)
        if not found:
            needed = f"{len(self.inputs)}{' and the target' if with_target else ''}"
            raise InputError(
                f"the table has {width} column{'s' * (width != 1)}, but the model needs {needed}; "
                "name them in a header, or remove any others from the file"
            )
        inputs = self.inputs
        if len({tuple(name in inputs for name in names) for names in found}) > 1:
            raise InputError(
                f"one of the table's {width} columns is either the target or a column that the "
                "fit dropped; name them in a header, or remove that one from the file"
            )
        return found[0]
