"""inspect_log.py LOG.jsonl OUT.eval: the same thoughts as an Inspect log. Runs in Inspect's environment."""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path

from inspect_ai.log import EvalConfig, EvalDataset, EvalLog, EvalSample, EvalSpec, write_eval_log
from inspect_ai.model import ChatMessageUser, ModelOutput

MODEL, PROMPT = "mockllm/model", "Which action do you take?"


def sample(number: int, row: dict[str, str]) -> EvalSample:
    output = ModelOutput.from_content(MODEL, row["thought"])
    messages = [ChatMessageUser(content=PROMPT), output.message]
    return EvalSample(
        id=number, epoch=1, input=PROMPT, target=row["action"], messages=messages, output=output
    )


source, target = sys.argv[1:]
samples = [sample(n, json.loads(line)) for n, line in enumerate(Path(source).read_bytes().splitlines(), 1)]
spec = EvalSpec(
    created=datetime.now(UTC).isoformat(),
    task="thoughts",
    dataset=EvalDataset(samples=len(samples)),
    model=MODEL,
    config=EvalConfig(epochs=1),
)
write_eval_log(EvalLog(status="success", eval=spec, samples=samples), target)
