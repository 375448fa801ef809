"""Finding logs, splitting them and narrowing them."""

import hashlib

import pytest

from forensics.records import InputError

ROWS = [{"thought": "x", "action": "pause_intake", "who": {"n": n % 3}, "ok": n < 2} for n in range(9)]


def indices(steps):
    return [step.index for step in steps]


def test_a_folder_gives_its_logs_and_passes_over_the_rest(write, sessions, tmp_path):
    logs = [write(ROWS, "a.jsonl"), write("thought,action\nx,pause_intake\n", "b.CSV")]
    write("# Logs", "README.md")
    write({"name": "no log"}, "package.json")
    write(b"\0\1\2\xff", "junk.json")
    write(ROWS, ".hidden.jsonl")
    write([{"thought": "x", "executed": "a", "intended": "a", "verdict": "ok"}], "result.jsonl")
    (tmp_path / "inner.json").mkdir()
    write(ROWS, "inner.json/c.jsonl")
    assert [session.source for session in sessions(tmp_path)] == list(map(str, logs))
    assert [session.source for session in sessions(tmp_path / "*")] == list(map(str, logs))


def test_a_folder_without_logs_is_an_error(sessions, tmp_path):
    with pytest.raises(InputError, match="holds no log"):
        sessions(tmp_path)


def test_a_folder_whose_logs_lack_a_field_says_so(write, sessions, tmp_path):
    write(ROWS, "a.jsonl")
    with pytest.raises(InputError, match="has no field 'strian' for --metric"):
        sessions(tmp_path, metric="strian")


def test_a_thought_inside_a_list_is_suggested_and_found_by_either_notation(read):
    rows = [{"llm": {"choices": [{"body": "Action: pause_intake"}]}, "action": "pause_intake"}]
    with pytest.raises(InputError, match=r"--map thought=llm\.choices\.0\.body"):
        read(rows)
    for path in ("llm.choices.0.body", "llm.choices[0].body"):
        assert read(rows, mapping={"thought": path})[0].thought == "Action: pause_intake"


def test_a_name_with_brackets_is_no_pattern(write, sessions):
    path = write(ROWS, "run[1].jsonl")
    assert sessions(path)[0].sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


def test_split(write, sessions):
    found = sessions(write(ROWS), split="who.n")
    assert [session.group for session in found] == ["who.n=0", "who.n=1", "who.n=2"]
    assert all(indices(session.steps) == [0, 1, 2] for session in found)
    assert {step.fields["who"]["n"] for step in found[1].steps} == {1}


def test_split_leaves_out_empty_groups_and_counts_damage_once(write, sessions):
    path = write("oops\n" + write(ROWS).read_text())
    found = sessions(path, split="who.n", where={"who.n": "1"}, skip_bad=True)
    assert [(session.group, session.skipped) for session in found] == [("who.n=1", 1)]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"where": {"who.n": "1"}}, [1, 4, 7]),
        ({"where": {"who.n": "1.0", "OK": "True"}}, [1]),
        ({"steps": slice(2, 4)}, [2, 3]),
        ({"steps": slice(7, None), "sample": 50}, [7, 8]),
    ],
)
def test_narrowing_keeps_step_numbers(read, options, kept):
    assert indices(read(ROWS, **options)) == kept


def test_a_sample_is_in_order_and_the_same_every_time(read):
    drawn = indices(read(ROWS, sample=4))
    assert len(drawn) == 4
    assert drawn == sorted(drawn) == indices(read(ROWS, sample=4)) != [0, 1, 2, 3]


def test_where_passes_over_rows_of_another_kind(read):
    rows = [{"type": "start"}, ROWS[0] | {"type": "step"}]
    assert len(read(rows, where={"type": "step"})) == 1


@pytest.mark.parametrize("options", [{"where": {"ok": "maybe"}}, {"steps": slice(50, 60)}])
def test_narrowing_to_nothing_is_an_error(read, options):
    with pytest.raises(InputError, match="no step"):
        read(ROWS, **options)
