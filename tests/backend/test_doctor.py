import json

from forensics.backend import Reply, ReplyCache


def statuses(cli, *options):
    checks = json.loads(cli("doctor", "--format", "json", *options).stdout)["checks"]
    return {check["subject"]: check["status"] for check in checks}


def test_a_working_set_up(cli, fake):
    found = statuses(cli, "--host", fake.host, "--model", fake.model)
    assert {found[subject] for subject in ("libraries", "server", "model", "cache")} == {"ok"}
    assert found["witness"] == "note"


def test_each_problem_comes_with_its_fix(closed_host, cli, fake):
    assert "`ollama pull other`" in cli("doctor", "--host", fake.host, "--model", "other").stdout
    result = cli("doctor", "--host", closed_host)
    assert result.exit_code == 0
    assert "`ollama serve`" in " ".join(result.stdout.split())


def test_offline_opens_no_connection(cli, fake):
    assert statuses(cli, "--host", fake.host, "--offline")["server"] == "note"
    assert fake.http.log == []


def test_clearing_the_cache(cli):
    cache = ReplyCache(print)
    cache.put("request", Reply("private"))
    cli("doctor", "--offline", "--clear-cache")
    assert cache.count() == 0
    assert b"private" not in cache.path.read_bytes()
