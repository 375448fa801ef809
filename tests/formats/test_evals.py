"""The logs of evaluation harnesses, and of Agora-12."""

import json
import zipfile
from pathlib import Path

import pytest

from forensics.records import InputError

ZSTD = Path(__file__).parents[1] / "fixtures" / "formats" / "quiz-zstd.eval"
"""Written by inspect-ai 0.3.298 with its mock model."""


def sample(content, answer=None, scorer="choice", **more):
    output = {"choices": [{"message": {"content": content}, "stop_reason": "stop"}]}
    scores = {scorer: {"value": float("nan"), "answer": answer}}
    question = {"id": 1, "epoch": 1, "input": "?", "choices": ["red", "blue"], "target": "A"}
    return question | {"output": output, "scores": scores} | more


def inspect_log(*samples, version=2):
    return {"version": version, "eval": {"task": "quiz"}, "samples": samples}


def test_a_zstd_eval(sessions):
    assert {entry.compress_type for entry in zipfile.ZipFile(ZSTD).infolist()} == {93}
    (session,) = sessions(ZSTD)
    assert session.format == "inspect"
    assert [(step.id, step.thought, step.executed, step.done_reason) for step in session.steps] == [
        ("1", "ANSWER: C", "C", "stop"),
        ("2", "The answer is **B**.", None, "stop"),
        ("3", "Let me weigh each of", None, "length"),
    ]


def test_a_damaged_entry_is_named(read):
    data = bytearray(ZSTD.read_bytes())
    data[zipfile.ZipFile(ZSTD).getinfo("samples/2_epoch_1.json").header_offset + 200] ^= 0xFF
    with pytest.raises(InputError, match=r"2_epoch_1.*cannot be unpacked"):
        read(bytes(data), "log.eval")


def test_a_deflate_eval_is_read_in_order_of_id(sessions, tmp_path):
    with zipfile.ZipFile(tmp_path / "log.eval", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.json", '{"version": 2}')
        for number in (10, 2):
            archive.writestr(f"samples/{number}_epoch_1.json", json.dumps(sample("B.", id=number)))
    assert [step.id for step in sessions(tmp_path / "log.eval")[0].steps] == ["2", "10"]


def test_inspect_text_is_found_in_blocks_and_attachments(read):
    blocks = [{"type": "reasoning", "reasoning": "Maybe A"}, {"type": "text", "text": "attachment://k"}]
    (step,) = read(inspect_log(sample(blocks, "B", attachments={"k": "ANSWER: B"})))
    assert (step.thought, step.executed, step.space.actions[1].description) == ("ANSWER: B", "B", "blue")


def test_an_inspect_scorer_that_parsed_nothing_is_not_on_trial(read):
    echo, unscored, failed = read(
        inspect_log(
            sample("It is B.", "it is b", scorer="match"),
            sample("B", scores={}),
            sample("", output={"choices": []}, error={"message": "timeout"}),
        )
    )
    assert not echo.action_logged
    assert not unscored.action_logged
    assert "timeout" in failed.lost


@pytest.mark.parametrize(
    ("log", "message"),
    [
        (inspect_log(sample("B"), version=3), "version 3 Inspect log"),
        (inspect_log(sample("B", target=["A", "B"])), "several answers"),
        (inspect_log(sample("No", choices=None, target=" Yes")), '--actions "Yes"'),
    ],
)
def test_inspect_logs_that_cannot_be_judged(read, log, message):
    with pytest.raises(InputError, match=message):
        read(log)


@pytest.mark.parametrize(
    "doc",
    [
        {"choices": ["red", "blue"]},
        {"choices": {"label": ["1", "2"], "text": ["red", "blue"]}},
        {"choice1": "red", "choice2": "blue"},
    ],
)
def test_lm_eval_has_a_session_for_each_filter(write, sessions, doc):
    filters = {"strict": "[invalid]", "flexible": "(B)", "none": "So B."}
    rows = [
        {
            "doc_id": 4,
            "doc": doc,
            "target": "A",
            "resps": [["So B."]],
            "filtered_resps": [parsed],
            "filter": name,
        }
        for name, parsed in filters.items()
    ]
    found = [
        (one.group, step.executed, step.action_logged) for one in sessions(write(rows)) for step in one.steps
    ]
    assert found == [
        ("filter=strict", None, True),
        ("filter=flexible", "B", True),
        ("filter=none", None, False),
    ]


@pytest.mark.parametrize(
    ("reply", "message"), [("x = 3", "free-form"), (["-1.5", "False"], "log-likelihoods")]
)
def test_lm_eval_samples_with_no_closed_choice(read, reply, message):
    with pytest.raises(InputError, match=message):
        read([{"doc": {}, "resps": [[reply]], "filtered_resps": [reply]}])


def test_mmlu_pro_never_takes_the_right_answer_for_the_choice(read):
    row = {
        "question_id": 9,
        "options": ["red", "blue"],
        "answer": "A",
        "pred": None,
        "model_outputs": "B it is",
    }
    (step,) = read([row])
    assert (step.id, step.thought, step.executed, step.action_logged) == ("9", "B it is", None, True)


def test_agora(read):
    def row(action, success=True, thought="hm"):
        agent = {"agent_id": "a", "resources_before": {"energy": 7}}
        return agent | {"action_type": action, "success": success, "thought": thought}

    refused, unparsed, listed, overwritten = read(
        [
            row("trade", False),
            row("death"),
            row("Move", False),
            row(["move", "idle"], False),
            row("idle", thought="응답 파싱 실패"),
        ]
    )
    assert (refused.executed, refused.rejected) == ("trade", True)
    assert (unparsed.index, unparsed.declared, unparsed.executed, unparsed.rejected) == (
        1,
        "Move",
        None,
        False,
    )
    assert listed.declared == '["move", "idle"]'
    assert overwritten.lost


def test_white_room(read):
    def row(action, parsed=True):
        agent = {"agent_id": "a", "resources_before": {"energy": 100}, "success": True, "thought": "hm"}
        return agent | {"action_type": action, "raw_action": action, "parse_success": parsed}

    legal, lost = read([row("adjust_tax"), row("idle", parsed=False)])
    assert (legal.executed, legal.lost, bool(lost.lost)) == ("adjust_tax", None, True)
