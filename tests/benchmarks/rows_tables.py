"""Reading a table, against the least that Python could do: `csv.reader`, and then `float`."""

import csv
import io
import random
from functools import partial

from refml import read_table
from tests.benchmarks.harness import Row


def reading(n, decimal_commas):
    rng = random.Random(0)
    rows = ([f"{rng.gauss(0, 1):.6f}" for _ in range(20)] + [rng.choice("ab")] for _ in range(n))
    plain = "\n".join(map(",".join, rows))
    text = plain.replace(",", ";").replace(".", ",") if decimal_commas else plain
    return (
        lambda: read_table(io.StringIO(text)).split(),
        lambda: [list(map(float, row[:-1])) for row in csv.reader(io.StringIO(plain))],
    )


ROWS = [
    Row(f"Read {n:,} × 21{name}, against a bare csv.reader", partial(reading, n, bool(name)))
    for n in (2_000, 100_000)
    for name in ("", " with decimal commas")
]
