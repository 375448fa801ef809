"""Start-up against a bare import, and throughput against Inspect."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Bench, NotMeasuredError, Result, python, replay, script
from benchmarks.thoughts import write_log

BARE_IMPORT = "import typer, rich, pydantic, rapidfuzz"


def start_up(bench: Bench, log: Path | None) -> Iterator[Result]:
    ours, bare = bench.medians(replay(log or "--demo", "--offline"), python("-c", BARE_IMPORT))
    work = f"Offline replay of {f'`{log.name}`' if log else 'the demo log'}, against a bare import"
    yield Result(work, f"{ours:.2f} s against {bare:.2f} s", ours / bare, "at most", 2)


def throughput(bench: Bench, thoughts: int, samples: int) -> Iterator[Result]:
    log = write_log(bench.folder / "thoughts.jsonl", thoughts)
    command = replay(log, "--offline", "--parsers", "regex,fuzzy,intent", "--format", "jsonl")
    output = bench.folder / "findings.jsonl"
    bench.run([*command, "--steps", ":1", "-o", output])
    ours = thoughts / bench.seconds([*command, "-o", output])
    if sum("verdict" in json.loads(line) for line in output.read_bytes().splitlines()) != thoughts:
        raise NotMeasuredError("the replay did not judge every thought.")
    work = f"{thoughts:,} distinct thoughts, against `inspect score` on {samples:,} of them"
    try:
        theirs = _inspect_rate(bench, samples)
    except NotMeasuredError as error:
        yield Result(work, f"{ours:,.0f} a second. Inspect was not measured: {error}", None, "at least", 30)
    else:
        yield Result(work, f"{ours:,.0f} a second against {theirs:,.0f}", ours / theirs, "at least", 30)


def _inspect_rate(bench: Bench, samples: int) -> float:
    inspect = shutil.which("inspect")
    its_python = inspect and shutil.which("python", path=Path(inspect).resolve().parent)
    if not its_python:
        raise NotMeasuredError("install the `bench` extra, or put `inspect` on PATH.")

    def score(count: int) -> float:
        log, scored = (bench.folder / f"{name}{count}.eval" for name in ("samples", "scored"))
        bench.run([its_python, script("inspect_log"), write_log(log.with_suffix(".jsonl"), count), log])
        options = ["--scorer", "includes", "--action", "overwrite", "--display", "none"]
        return bench.seconds([inspect, "score", log, *options, "--output-file", scored])

    score(1)  # Compiles what it imports.
    return samples / score(samples)
