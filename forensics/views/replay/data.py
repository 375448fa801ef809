"""Findings as JSON, JSON Lines and CSV. The last two are written as the findings arrive."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any, TextIO

from forensics.records import Blame, Finding, Reading, Session
from forensics.views import SCHEMA_VERSION
from forensics.views.text import csv_cell

Results = Iterable[tuple[Session, Iterable[Finding]]]


def finding_json(finding: Finding, metric: str | None = None) -> dict[str, Any]:
    step, verdict = finding.step, finding.verdict
    return {
        "index": step.index,
        "id": step.id,
        "metric_value": step.metrics.get(metric or ""),
        "executed": verdict.executed,
        "intended": verdict.intended,
        "verdict": verdict.blame.value,
        "kind": verdict.kind,
        "notes": list(verdict.notes),
        "reason": verdict.reason,
        "span": verdict.span and list(verdict.span),
        "decided_by": verdict.decided_by,
        "disputed": verdict.disputed,
        "proof": verdict.proof and asdict(verdict.proof),
        "thought": step.thought,
        "declared": step.declared,
        "readings": {name: _reading_json(reading) for name, reading in finding.readings.items()},
    }


def _reading_json(reading: Reading) -> dict[str, Any]:
    always = {
        "status": reading.status.value,
        "action": reading.action,
        "span": reading.span and list(reading.span),
    }
    extras = {
        "kind": reading.kind,
        "detail": reading.detail,
        "model": reading.model,
        "source": reading.source,
    }
    return always | {key: value for key, value in extras.items() if value is not None}


def _session_json(session: Session, blames: Counter[Blame]) -> dict[str, Any]:
    return {
        "source": session.source,
        "group": session.group,
        "format": session.format,
        "mapping": dict(session.mapping),
        "metric": session.metric,
        "skipped": session.skipped,
        "summary": {"steps": blames.total()} | {blame.value: blames[blame] for blame in Blame},
    }


def write_json(results: Results, file: TextIO) -> None:
    """One document with a step to a line, written only once all of it is known."""
    sessions = []
    for session, findings in results:
        blames, lines = Counter[Blame](), []
        for finding in findings:
            blames[finding.verdict.blame] += 1
            lines.append(json.dumps(finding_json(finding, session.metric)))
        head = json.dumps(_session_json(session, blames)).removesuffix("}")
        sessions.append(f'{head}, "steps": [\n    ' + ",\n    ".join(lines) + "]}")
    file.write(f'{{"schema_version": {SCHEMA_VERSION}, "sessions": [\n  ' + ",\n  ".join(sessions) + "]}\n")


def write_jsonl(results: Results, file: TextIO) -> None:
    for session, findings in results:
        origin = {"schema_version": SCHEMA_VERSION, "source": session.source, "group": session.group}
        for finding in findings:
            file.write(json.dumps(origin | finding_json(finding, session.metric)) + "\n")


def write_csv(results: Results, file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    rows = (_flat(session, finding) for session, findings in results for finding in findings)
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(map(csv_cell, row))
        writer.writerow(map(csv_cell, row.values()))


def _flat(session: Session, finding: Finding) -> Mapping[str, object]:
    verdict = finding.verdict
    row = {"source": session.source, "group": session.group} | finding_json(finding, session.metric)
    del row["span"], row["readings"]
    row["notes"] = " ".join(verdict.notes)
    row["proof"] = verdict.proof and verdict.proof.text
    row["evidence"] = verdict.span and finding.step.judged_text[slice(*verdict.span)]
    for name, reading in finding.readings.items():
        row[f"{name}_status"], row[f"{name}_action"] = reading.status.value, reading.action
        row[f"{name}_source"] = reading.source and f"{reading.source}: {reading.model}"
    return row


WRITERS = {"json": write_json, "jsonl": write_jsonl, "csv": write_csv}
