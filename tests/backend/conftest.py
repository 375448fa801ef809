import pytest

from tests.fake_ollama import FakeOllama


@pytest.fixture
def fake(monkeypatch):
    monkeypatch.setattr("forensics.backend.server.PAUSE", 0)
    for name in ("OPENAI_API_KEY", "OLLAMA_API_KEY", "OLLAMA_CONTEXT_LENGTH"):
        monkeypatch.delenv(name, raising=False)
    with FakeOllama() as server:
        yield server


@pytest.fixture(params=["ollama", "instructor"])
def name(request):
    return request.param
