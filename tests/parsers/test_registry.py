import sys
from importlib.metadata import entry_points

import pytest

from forensics.parsers import BUILT_IN, FunctionParser, load_parser
from forensics.records import ActionSpace, InputError, Status

SPACE = ActionSpace.of(["up", "down"])


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(tmp_path)


def test_built_ins_are_registered_as_entry_points():
    registered = entry_points(group="forensics.parsers")
    assert all(registered[name].load() is type(load_parser(name)) for name in BUILT_IN)


@pytest.mark.parametrize("spec", ["last_word.py:parse", "last_word:parse"])
def test_a_function_loads_from_a_file_or_module(tmp_path, spec):
    (tmp_path / "last_word.py").write_text("LAST = -1\ndef parse(text):\n    return text.split()[LAST]\n")
    parser = load_parser(spec)
    assert (parser.name, parser.read("go up", SPACE).action) == (spec, "up")


def test_a_package_registers_a_parser(tmp_path):
    (tmp_path / "plugged.py").write_text("def parse(text):\n    return 'down'\n")
    metadata = tmp_path / "plugged-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: plugged\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[forensics.parsers]\nsinker = plugged:parse\n")
    sys.path.append(str(tmp_path))
    assert load_parser("sinker").read("", SPACE).action == "down"


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("regexp", "Choose from regex"),
        ("absent.py:parse", "absent.py"),
        ("mine.py:other", "has no 'other'"),
        ("mine.py:VALUE", "not a function"),
        ("broken.py:parse", "SyntaxError"),
    ],
)
def test_a_parser_that_cannot_load_names_the_cause(tmp_path, spec, cause):
    (tmp_path / "mine.py").write_text("VALUE = 1\n")
    (tmp_path / "broken.py").write_text("def parse(:\n")
    with pytest.raises(InputError, match=cause):
        load_parser(spec)


@pytest.mark.parametrize(
    ("parse", "kind"),
    [
        (lambda text: 1 / 0, "exception"),
        (sys.exit, "exception"),
        (lambda text: "sideways", "not_an_action"),
        (lambda text: ["up"], "not_an_action"),
    ],
)
def test_a_failing_function_gives_an_error_reading(parse, kind):
    reading = FunctionParser(parse).read("go up", SPACE)
    assert (reading.status, reading.kind, reading.action) == (Status.ERROR, kind, None)


def test_a_print_in_a_parser_stays_out_of_the_results(capsys):
    assert FunctionParser(print).read("debugging", SPACE).status is Status.ABSTAINED
    assert capsys.readouterr() == ("", "debugging\n")
