"""Tests against a real Ollama, which `python scripts/ollama_server.py -- pytest tests/live` provides."""

import os

import pytest

from forensics.backend import ModelSettings, Server
from forensics.records import ModelUnavailableError


@pytest.fixture
def live():
    """The settings of the real server."""
    give_up = pytest.fail if os.environ.get("FORENSICS_REQUIRE_LIVE") == "1" else pytest.skip
    host, model = os.environ.get("FORENSICS_TEST_HOST"), os.environ.get("FORENSICS_TEST_MODEL")
    if not (host and model):
        give_up("needs a real Ollama: run `python scripts/ollama_server.py -- pytest tests/live`")
    settings = ModelSettings(host, model)
    try:
        Server(settings).require()
    except ModelUnavailableError as error:
        give_up(str(error))
    return settings
