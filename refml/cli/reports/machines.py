"""The report on SVC, SVR and PrimalSVC."""

from itertools import combinations
from typing import TYPE_CHECKING

from refml.cli.reports.section import Section
from refml.estimators.base import Fitted
from refml.estimators.inputs.kernel_parts import formula
from refml.numerics.optimality.kkt import KKTCertificate
from refml.text import Block, Grid, Heading, counted, figure

if TYPE_CHECKING:
    from refml.estimators.models.machines import SupportVectorModel
    from refml.estimators.models.primal import PrimalModel
    from refml.numerics.optimality.gradient import GradientCertificate

MOST_MACHINES_SHOWN = 3


def describe(fitted: Fitted, model: "SupportVectorModel | PrimalModel") -> Section:
    machines = model.planes if model.kind == "primal" else model.machines
    params, proofs = fitted.params, [m.certificate for m in machines if m.certificate]
    values: dict[str, object]
    values = {"intercept": fitted.one_or_all([m.b for m in machines]), "certificates": proofs}
    given = [name for name in ("C", "epsilon", "loss") if name in params]
    summary = ", ".join(f"{name} = {figure(params[name])}" for name in given)
    if model.kind == "support vectors":
        support = counted(len(model.rows), "support vector")
        summary = f"K(x, z) = {formula(model.kernel)}, {summary}: {support}"
        dual_coef = fitted.rows_or_row(model.betas())
        values |= {"kernel": model.kernel, "support": model.rows, "dual_coef": dual_coef}
    pairs = combinations(fitted.classes, 2)
    names = [f"{later} vs {earlier}" for earlier, later in pairs] or ["value"]

    by_violation = sorted(range(len(proofs)), key=lambda m: -proofs[m].violation)
    shown = sorted(by_violation[:MOST_MACHINES_SHOWN])
    blocks: list[Block] = [summary]
    if V := model.coefficients:
        values["coef"] = fitted.rows_or_row(v[:-1] for v in V)
        planes = zip([*fitted.names, "intercept"], *(V[m] for m in shown))
        blocks.append(Grid(["coefficient", *(names[m] for m in shown)], list(planes)))
    measures = [_measures(proofs[m]) for m in shown]
    rows = [[name, *(each[name] for each in measures)] for name in measures[0]]
    some = f", of the {len(shown)} worst of {len(proofs)} machines" * (len(shown) < len(proofs))
    blocks += [Heading(f"Certificate{some}"), Grid(["", *(names[m] for m in shown)], rows)]
    return Section(blocks, values)


def _measures(proof: "KKTCertificate | GradientCertificate") -> dict[str, str]:
    """A certificate as lines of a table."""
    if not isinstance(proof, KKTCertificate):
        return {
            "objective": figure(proof.objective, 10),
            "gradient imbalance": figure(proof.violation, 2),
            "tolerance": figure(proof.tolerance, 2),
        }
    low, high = proof.intercept_interval
    interval = f" in [{figure(low)}, {figure(high)}]" if low < high else ""
    measures = {
        "KKT violation": figure(proof.violation, 2),
        "tolerance": figure(proof.tolerance, 2),
        "rounding floor": figure(proof.floor, 2),
        "infeasibility": figure(proof.infeasibility, 2),
        "primal objective": figure(proof.primal_objective, 10),
        "dual objective": figure(proof.dual_objective, 10),
        "duality gap": figure(proof.gap, 2),
        "intercept": figure(proof.intercept) + interval,
        "kernel is PSD": proof.kernel_psd,
    }
    if proof.functional_margin is not None:
        measures["functional margin"] = figure(proof.functional_margin)
        measures["geometric margin"] = figure(proof.geometric_margin)
    return measures
