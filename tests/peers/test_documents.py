"""The examples in the documents that import another library."""

import shutil
from pathlib import Path

import pytest

from tests.test_documents import ROOT, documents, run_examples


@pytest.mark.parametrize("document", documents(needing_peers=True))
def test_examples(document, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(document)


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_the_smallest_adapter_in_the_porting_guide(refml):
    guide = (ROOT / "docs/porting.md").read_text(encoding="utf-8")
    Path("port.js").write_text(guide.split("```js")[1].split("```")[0])
    assert "Passed" in refml("conform -- node port.js")
