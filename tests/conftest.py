import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("VSMEVAL_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test uses the network, the user's cache or the user's settings."""
    for name in [name for name in os.environ if name.startswith("VSMEVAL_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("VSMEVAL_OFFLINE", "1")
    monkeypatch.setenv("VSMEVAL_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def shared():
    """The folder of real benchmarks and corpora."""
    if not SHARED.is_dir():
        reason = "real benchmarks and corpora are missing: see VSMEVAL_TEST_DATA in CONTRIBUTING.md"
        (pytest.fail if os.environ.get("VSMEVAL_TEST_DATA") else pytest.skip)(reason)
    return SHARED


@pytest.fixture
def mirror(shared, isolated, monkeypatch):
    """Makes every benchmark available by name."""
    monkeypatch.setenv("VSMEVAL_MIRROR", str(shared / "benchmarks" / "mirror"))
    return shared / "benchmarks" / "mirror"


@pytest.fixture
def runtime(isolated):
    from vsmeval.runtime import Runtime

    return Runtime(jobs=2)
