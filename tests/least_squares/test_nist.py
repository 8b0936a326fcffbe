"""NIST's certified regressions, from their decimal values."""

import re
from fractions import Fraction

import pytest

from refml import LinearRegression

NAMES = "Filip Longley NoInt1 NoInt2 Norris Pontius Wampler1 Wampler2 Wampler3 Wampler4 Wampler5"


def agrees(value, certified, digits):
    return abs(Fraction(value) - Fraction(certified)) <= abs(Fraction(certified)) / 10**digits


@pytest.mark.parametrize("name", NAMES.split())
def test_certified_values(name, reference_data):
    text = (reference_data / "nist" / f"{name}.dat").read_text()
    certified = re.findall(r"^ +B(\d+) +(\S+) +(\S+)", text, re.M)
    table = [list(map(Fraction, line.split())) for line in text.splitlines()[60:] if line.strip()]
    powers = [int(k) for k, _, _ in certified if k != "0"]
    X = [row[1:] if name == "Longley" else [row[1] ** k for k in powers] for row in table]
    model = LinearRegression(fit_intercept="NoInt" not in name).fit(X, [row[0] for row in table])

    values = [model.intercept_, *model.coef_]
    errors = [model.intercept_standard_error_, *model.standard_errors_]
    assert len(certified) == len(X[0]) + model.fit_intercept
    for k, value, error in certified:
        assert agrees(values[int(k)], value, 14)
        assert agrees(errors[int(k)], error, 14)
    assert agrees(model.residual_deviation_, re.search(r"Deviation +(\d\S*)", text)[1], 14)
    assert agrees(model.r_squared_, re.search(r"R-Squared +(\S+)", text)[1], 14)
