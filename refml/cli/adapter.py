"""`refml adapter`: the reference port."""

import sys
from argparse import ArgumentParser, Namespace

from refml.porting.adapter import serve


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Try: refml conform -- refml adapter"


def run(args: Namespace) -> int:
    serve(sys.stdin.buffer, sys.stdout)
    return 0
