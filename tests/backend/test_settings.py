import pytest
from ollama._client import _parse_host

from forensics.backend import ModelSettings
from forensics.records import InputError


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("gpu.example", "http://gpu.example:11434"),
        ("gpu.example:9", "http://gpu.example:9"),
        (":9", "http://127.0.0.1:9"),
        ("[::1]", "http://[::1]:11434"),
        ("http://gpu.example", "http://gpu.example:80"),
        ("https://gpu.example/llm/", "https://gpu.example:443/llm"),
    ],
)
def test_a_host_is_read_as_ollamas_client_reads_it(host, url, monkeypatch):
    monkeypatch.delenv("OLLAMA_HOST", raising=False)
    assert ModelSettings(host).url == url == _parse_host(host)


def test_an_openai_base_url_names_the_same_server():
    assert ModelSettings("http://gpu.example:8000/v1/").url == "http://gpu.example:8000"


def test_the_environment_gives_the_defaults(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ":9")
    monkeypatch.setenv("FORENSICS_MODEL", "mine")
    assert (ModelSettings().url, ModelSettings().model) == ("http://127.0.0.1:9", "mine")


@pytest.mark.parametrize("host", ["localhost", "127.0.0.2", "[::1]:9", "0.0.0.0"])
def test_local_hosts(host):
    assert ModelSettings(host).is_local


@pytest.mark.parametrize("host", ["192.0.2.1", "localhost.example", "127.0.0.1.example"])
def test_other_hosts(host):
    assert not ModelSettings(host).is_local


@pytest.mark.parametrize(
    "bad", [{"host": "a:port"}, {"host": "[::1"}, {"host": "file:///x"}, {"mode": "x"}, {"timeout": 0}]
)
def test_bad_settings_are_the_users_to_mend(bad):
    with pytest.raises(InputError):
        _ = ModelSettings(**bad).url
