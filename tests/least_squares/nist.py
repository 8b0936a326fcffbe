"""NIST's certified regressions, read at their decimal values."""

import re
from fractions import Fraction

NAMES = "Filip Longley NoInt1 NoInt2 Norris Pontius Wampler1 Wampler2 Wampler3 Wampler4 Wampler5"


def read_set(folder, name):
    """X, y, the certified (index, value, standard error) of each coefficient, and the text."""
    text = (folder / "nist" / f"{name}.dat").read_text()
    certified = re.findall(r"^ +B(\d+) +(\S+) +(\S+)", text, re.M)
    table = [list(map(Fraction, line.split())) for line in text.splitlines()[60:] if line.strip()]
    powers = [int(k) for k, _, _ in certified if k != "0"]
    X = [row[1:] if name == "Longley" else [row[1] ** k for k in powers] for row in table]
    return X, [row[0] for row in table], certified, text
