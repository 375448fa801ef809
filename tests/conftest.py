from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
PUBLISHED = ("session_20251020_084117.json", "session_20251020_091805.json", "session_20251020_094504.json")


@pytest.fixture(autouse=True)
def isolated_user(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's cache, settings and model server."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("FORENSICS_MIRROR", str(home / "mirror"))
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("OLLAMA_HOST", "FORENSICS_MODEL", "NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the public logs in ../shared/data, which are not part of the project")
    return SHARED_DATA


@pytest.fixture(scope="session")
def published(shared_data):
    return [shared_data / "stress-divergence" / name for name in PUBLISHED]
