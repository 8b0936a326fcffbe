"""Print the benchmark table. Arguments pick the rows whose name or module contains them."""

import os
import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import report

# One thread, and the peer's BLAS free to pick its best kernels.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)

print("| Task | Seconds | Against | Ratio | MB | Target |\n|---|--:|--:|--:|--:|---|")
for path in sorted(Path(__file__).parent.glob("rows_*.py")):
    for row in import_module(f"tests.benchmarks.{path.stem}").ROWS:
        if all(word.lower() in f"{path.stem} {row.name}".lower() for word in sys.argv[1:]):
            print(report(row), flush=True)
