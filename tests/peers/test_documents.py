"""The examples in the documents that import another library."""

import pytest

from tests.test_documents import documents, run_examples


@pytest.mark.parametrize("document", documents(needing_peers=True))
def test_examples(document, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(document)
