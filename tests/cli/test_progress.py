"""The progress line, on a pseudo-terminal."""

import os
import re
import sys
from contextlib import redirect_stderr, redirect_stdout
from select import select

import pytest

from refml import SVC, KNeighborsClassifier, cross_validate, load_example, tally
from refml.cli import progress
from refml.cli.main import main
from refml.cli.streams import note

WIPE = "\r\x1b[K"
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


@pytest.fixture(autouse=True)
def no_patience(monkeypatch, tmp_path):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(progress, "PERIOD", 0.005)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def terminal():
    """A stream, and a function that reads what it has shown, up to a pattern."""
    screen, device = os.openpty()

    def read_until(pattern):
        text = ""
        while not re.search(pattern, text):
            assert select([screen], [], [], 30)[0], text
            text += os.read(screen, 1).decode("latin-1")
        return text

    with os.fdopen(device, "w", buffering=1, encoding="utf-8") as stream:
        yield stream, read_until
    os.close(screen)


def test_the_line_moves_and_makes_way_for_notes_and_results(terminal):
    stream, read_until = terminal
    with redirect_stdout(stream), redirect_stderr(stream), progress.shown("fit"):
        for _ in tally.tallied("row", "a", 2000):
            read_until(r"\rfit: \d+ s, row 1 of 2,000\x1b\[K")
        note("take care")
        assert read_until("take care").endswith(f"{WIPE}refml: take care")
        read_until(r"\rfit: \d+ s\x1b\[K")
        print("the answer")
        assert read_until("answer").endswith(f"{WIPE}the answer")
    print("prompt", file=stream)
    assert read_until("prompt") == "\r\nprompt"


@pytest.mark.parametrize("command", ["fit", "predict", "audit", "plot"])
def test_a_command_is_watched_only_on_a_terminal(command, terminal, monkeypatch, capsys):
    stream, read_until = terminal
    main(["fit", "svc", "three-points", "-o", "model.json"])
    words = [command, "svc" if command == "fit" else "model.json", "three-points"]
    capsys.readouterr()
    assert main(words) == 0
    assert capsys.readouterr().err == ""

    def slowly(_):
        read_until(rf"\r{command}: \d+ s")
        return 0

    monkeypatch.setattr(f"refml.cli.{command}.run", slowly)
    with redirect_stderr(stream):
        assert main(words) == 0
    read_until(re.escape(WIPE))


def test_fits_steps_and_rows_are_counted():
    class Kept(list):
        def remove(self, _):
            pass

    watching = tally.UNDER_WAY.set(seen := Kept())
    SVC().fit([[0], [1]], [0, 1]).predict([[0], [1], [2]])
    cross_validate(KNeighborsClassifier(), *load_example("iris"), cv=2)
    tally.UNDER_WAY.reset(watching)
    lines = list(map(progress.described, seen))
    assert lines[0].startswith("step ") and ", violation " in lines[0]
    assert {"row 3 of 3", "fit 2 of 2", "row 75 of 75"} <= set(lines)
