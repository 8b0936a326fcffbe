import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of other people's data, which is not part of this repository."""
    folder = os.environ.get("REFML_REFERENCE_DATA")
    if not folder:
        pytest.skip("REFML_REFERENCE_DATA is not set")
    return Path(folder)
