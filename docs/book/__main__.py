"""Build the book, and list any formula that would not typeset or link that leads nowhere."""

import argparse
import sys
from pathlib import Path

from docs.book.site import ROOT, build

parser = argparse.ArgumentParser(prog="python -m docs.book", description=__doc__)
parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build" / "book")
folder = parser.parse_args().folder
faults = build(folder)
print(f"Open {folder / 'index.html'}")
sys.exit("\n".join(faults) or None)
