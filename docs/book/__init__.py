"""The spec as an HTML book, each formula beside its code. Run `python -m docs.book`."""
