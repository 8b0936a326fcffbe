"""A linear or logistic model that is known only by its table of coefficients."""

import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from refml.auditing.claim import Reading
from refml.auditing.families.least_squares import LeastSquaresClaim
from refml.auditing.families.linear import LinearClaim, StandardErrors
from refml.auditing.families.printed import PrintedClaim
from refml.auditing.readers.coefficients.table import CoefficientTable, Entry
from refml.auditing.readers.data import Data, Options, refuse, unsupported
from refml.auditing.readers.targets import proportions
from refml.auditing.readers.terms import INTERCEPT, Term, evaluated
from refml.errors import InputError
from refml.numerics.optimality.linear import SQUARED_ERROR, Binomial
from refml.numerics.optimality.printed import rounding_of
from refml.numerics.optimality.tolerances import (
    PRINTED_DIRECT,
    PRINTED_ITERATIVE,
    PRINTED_STANDARD_ERRORS,
)
from refml.parameters import choice, number, shown
from refml.textbook.matrix import Matrix

FAMILIES = ("linear", "logistic")
MEASURE = "A coefficient is measured by the share of its allowance that it uses."
WEIGHTED = {"weights": "R's call has weights. Give them as sample_weight, or with --weights."}


def read(table: CoefficientTable, data: Data, options: Options) -> Reading:
    options.allow_only("family", "alpha")
    family = _family(table, options.family)
    alpha = number("alpha", 0 if options.alpha is None else options.alpha, at_least=0)
    defined = [entry for entry in table.entries if entry.estimate is not None]
    intercepts = [entry for entry in defined if INTERCEPT.fullmatch(entry.term)]
    slopes = [entry for entry in defined if entry not in intercepts]
    names = [entry.term for entry in slopes]
    if not slopes or intercepts[1:] or len(set(names)) < len(names):
        found = shown([entry.term for entry in defined])
        raise InputError(f"it needs a term besides any intercept, and none twice, but has {found}")

    terms = _terms(names, data)
    used = {(data.whole.columns or ())[j] for t in terms for j in t.columns if data.X.columns}
    unused = [name for name in data.X.columns or () if name not in used and name != data.y.name]
    rows = list(zip(*(term.values for term in terms)))
    design = replace(data.X, rows=rows, columns=tuple(names), categories=None)
    data, notes = replace(data, X=design).complete()

    entries = [*slopes, *intercepts]
    estimates = [entry.estimate for entry in entries if entry.estimate is not None]
    has_b, no_b = bool(intercepts), [] if intercepts else [0.0]
    coefficients = Matrix([[*map(Fraction, estimates), *no_b]])
    count = len(data.X) - data.s.count(0)
    is_classical = not alpha and "quasibinomial" not in table.call
    errors = _errors(entries, count) if is_classical else None
    fit: LinearClaim
    if family == "linear":
        problem = data.X, data.targets(), data.weights, SQUARED_ERROR, coefficients
        usual = PRINTED_ITERATIVE if table.is_single else PRINTED_DIRECT
        fit = LeastSquaresClaim(*problem, usual, has_b, l2=alpha, errors=errors).suitably_exact()
    else:
        y, s, said = proportions(data)
        binomial = data.X, y, s, Binomial(), coefficients
        fit = LinearClaim(*binomial, PRINTED_ITERATIVE, has_b, l2=alpha / 2, errors=errors)
        notes += said
    if not fit.is_worth_solving(True):
        raise InputError(
            f"{len(entries):,} coefficients on {len(data.X):,} rows are too many to solve for"
        )

    unchecked = ["how the model is applied, since only its coefficients are at hand"]
    unchecked += [f"whether it should have used {shown(unused)[1:-1]}"] * bool(unused)
    if not is_classical and any(entry.error for entry in entries):
        unchecked.append("its standard errors")
    claim = PrintedClaim(data.X, fit, [*rounding_of(estimates), *no_b])
    hints = WEIGHTED if "weights =" in table.call and not data.is_weighted else {}
    parameters = {"family": family, "alpha": alpha}
    reading = Reading(claim, parameters, (), [*notes, MEASURE], unchecked, hints)
    if table.freedom is None:
        return reading
    fitted = table.freedom + len(entries)
    if "subset =" in table.call and fitted < count:
        raise InputError(
            f"R's call has a subset of {fitted:,} rows; give only those, not {count:,}"
        )
    return reading.counting(fitted + len(data.X) - count)


def _family(table: CoefficientTable, given: object) -> str:
    if table.family not in (None, *FAMILIES):
        raise unsupported(f"R's family {table.family}", "the checks are for lm, and binomial logit")
    refuse({"an offset": re.search(r"\boffset( =|\()", table.call)})
    if given is None and table.family is None:
        raise InputError("give its family, 'linear' or 'logistic'")
    return choice("family", table.family if given is None else given, FAMILIES)


def _terms(names: list[str], data: Data) -> list[Term]:
    """By name; or in order, if the columns have no names."""
    if data.X.columns:
        if data.y.name in names:
            raise InputError(f"{shown(data.y.name)} is a term, so it cannot be the target")
        return [evaluated(name, data.whole) for name in names]
    if data.X.width != len(names):
        raise InputError(
            f"it has {len(names)} terms, and X has {data.X.width or 'no'} columns with no names"
        )
    return [Term(column, frozenset([j])) for j, column in enumerate(zip(*data.X))]


def _errors(entries: list[Entry], rows: int) -> StandardErrors | None:
    if not any(entry.error for entry in entries):
        return None
    values = [None if entry.error is None else float(entry.error) for entry in entries]
    rounding = rounding_of([Decimal(1) if e.error is None else e.error for e in entries])
    return StandardErrors([[*values, None]], rows, PRINTED_STANDARD_ERRORS, rounding)
