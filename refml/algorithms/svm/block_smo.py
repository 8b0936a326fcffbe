"""Block SMO: many pair steps within a few multipliers, then one update of all the errors."""

from dataclasses import dataclass
from operator import add

from refml.algorithms.linalg.vector import Real, Vector
from refml.algorithms.steps import Steps, drain
from refml.algorithms.svm.dual import Dual, Iterate
from refml.algorithms.svm.pairs import Rule
from refml.algorithms.svm.smo import smo

NEWCOMERS = 16  # [block-members]
CARRIED = 16  # [block-members]
SHRINK = 0.3  # [block-solve]
STEPS_PER_BLOCK = 200  # [block-solve]


@dataclass(frozen=True)
class BlockStep:
    """`pair_steps` steps within one block changed the multipliers in `moved` by these amounts."""

    violation: Real
    pair_steps: int
    moved: dict[int, Real]


def block_smo(
    problem: Dual, start: Iterate, tol: Real, max_steps: int, choose: Rule
) -> Steps[Iterate]:
    """The contract of `smo`, at a fraction of the passes over all the rows."""
    beta, E, steps = list(start.beta), start.E, 0
    carried: list[int] = []

    while steps < max_steps:  # [smo-stop]
        lowest = sorted(problem.can_rise(beta), key=E.__getitem__)  # [block-members]
        highest = sorted(problem.can_fall(beta), key=E.__getitem__, reverse=True)  # [block-members]
        violation = E[highest[0]] - E[lowest[0]]  # [smo-violation]
        if violation <= tol:  # [smo-stop]
            break
        block = sorted({*lowest[:NEWCOMERS], *highest[:NEWCOMERS], *carried})  # [block-members]

        part, here = restrict(problem, beta, E, block)  # [block-solve]
        aim = max(tol, SHRINK * violation)  # [block-solve]
        there = drain(smo(part, here, aim, STEPS_PER_BLOCK, choose))  # [block-solve]

        moved = {i: new - beta[i] for i, new in zip(block, there.beta) if new != beta[i]}
        E = list(map(add, E, problem.K.times(moved)))  # [block-error-update]
        for i, new in zip(block, there.beta):  # [block-solve]
            beta[i] = new
        still_free = [block[k] for k in part.free(there.beta)]  # [block-members]
        carried = sorted(still_free, key=lambda i: i in carried)[:CARRIED]  # [block-members]

        steps += there.pair_steps
        yield BlockStep(violation, there.pair_steps, moved)

    return Iterate(beta, E, start.pair_steps + steps)  # [smo-stop]


def restrict(problem: Dual, beta: Vector, E: Vector, block: list[int]) -> tuple[Dual, Iterate]:
    """The problem in the block's multipliers alone, and where it stands."""

    def pick(v: Vector) -> Vector:  # [block-solve]
        return [v[i] for i in block]

    K = problem.K.subset(block)  # [block-solve]
    part = Dual(K, pick(problem.t), pick(problem.lower), pick(problem.upper))  # [block-solve]
    return part, Iterate(pick(beta), pick(E))  # [block-solve]
