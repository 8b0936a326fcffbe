"""From a reading to a report: the checks that every model shares, whoever fitted it."""

from collections.abc import Mapping
from dataclasses import replace

from refml.auditing.checks import worst_of_each
from refml.auditing.claim import Reading
from refml.auditing.distance import distance
from refml.auditing.mistakes import likely_mistakes
from refml.auditing.outputs import output_checks, rows_asked
from refml.auditing.report import Audit, Unnoticed
from refml.errors import RefmlError
from refml.text import counted

ALWAYS_UNCHECKED = "whether the model suits its purpose, and how it does on other rows"
ROUNDED = (
    "Each coefficient is the optimum's to the digits given. "
    "What follows is the cost of that rounding, if the table is used as it stands."
)
OTHER_DATA = "Check that these are the rows, target, weights and parameters of the fit."


def judge(
    blank: Audit, reading: Reading, tol: float | None, exact: bool, refit: bool | None
) -> Audit:
    """Fill in a report that so far only names the model and the data."""
    claim, notes = reading.claim, list(reading.notes)
    rational = claim.in_fractions() if exact else claim
    if rational is None:
        notes.append("This model cannot be evaluated in fractions, so it was judged in floats.")
    if tol is not None:
        notes.append(f"The auditor set the tolerance to {tol:g}.")
    ill_posed = list(claim.problems())
    no_optimum = [each.failure for each in ill_posed if each.failure]
    conditions = list((rational or claim).checks(tol))
    holds = all(check.ok for check in conditions if check.slug != "audit-standard-errors")
    hints = reading.hints if all(check.ok for check in reading.checks) else {}
    # A solver that met its own rule in a flat valley can resemble a mistake by chance.
    has_stopped = any(check.slug == "audit-gradient" and check.ok for check in conditions)
    causes: Mapping[str, str] = {}
    if not (holds or no_optimum):
        causes = hints if hints and has_stopped else likely_mistakes(claim, tol) or hints
    report = replace(
        blank,
        checks=worst_of_each([*reading.checks, *no_optimum, *conditions, *output_checks(reading)]),
        ill_posed=ill_posed,
        mistakes=causes,
        notes=notes,
        objective=claim.objective(),
        parameters=reading.parameters,
        not_checked=[*reading.unchecked, *claim.unchecked(), *_unasked(reading), ALWAYS_UNCHECKED],
    )
    if report.ok:
        report = replace(report, unnoticed=_unnoticed(reading, tol))
    if not no_optimum and (claim.is_worth_solving(holds) if refit is None else refit):
        try:
            report = replace(report, distance=distance(rational or claim))
        except RefmlError as error:
            report = replace(report, notes=[*notes, f"There is no certified refit: {error}."])
    return replace(report, meaning=_meaning(report, reading, holds))


def _meaning(report: Audit, reading: Reading, holds: bool) -> str:
    """The verdict in practice: what is wrong apart from the fit, and then the fit's effect."""
    faults = [check.where for check in worst_of_each(reading.checks) if not check.ok]
    sentences = [f"It does not match the data: {'. Also, '.join(faults)}."] * bool(faults)
    if any(check.slug == "audit-outputs" and not check.ok for check in report.checks):
        sentences.append("What the model predicts is not what its stored numbers give.")
    for check in report.checks:
        if check.slug == "audit-standard-errors" and holds and not check.ok:
            sentences.append(f"Its standard errors are not the classical ones ({check.where}).")
    if any(each.failure for each in report.ill_posed):
        return " ".join([*sentences, "No answer to this problem can be shown to be right."])
    if report.distance:
        if holds and (sentences or reading.claim.is_rounded):
            sentences.append(ROUNDED if reading.claim.is_rounded else "Its coefficients pass.")
        sentences.append(str(report.distance))
    elif report.ok:
        sentences.append(reading.claim.assurance())
    elif not holds:
        missed = ", ".join(check.name for check in report.checks if not check.ok)
        sentences.append(f"It does not pass on these data: {missed}.")
    if not (holds or faults or report.mistakes) and report.verdict == "failed":
        sentences.append(OTHER_DATA)
    return " ".join(sentences)


def _unasked(reading: Reading) -> list[str]:
    asked = len(rows_asked(reading))
    if reading.ask is None or asked == len(reading.claim.X):
        return []
    return [f"its own outputs, beyond {asked:,} of the rows"]


def _unnoticed(reading: Reading, tol: float | None) -> Unnoticed:
    found = reading.claim.unnoticed(tol)
    if not found.rows:
        return found
    how = "added, removed or replaced"
    if reading.counts_rows:
        how = "replaced by others (their number is checked)"
    text = f"up to about {counted(found.rows, 'row')} {how}"
    return Unnoticed(0 if reading.counts_rows else found.rows, f"{text}, {found.text}")
