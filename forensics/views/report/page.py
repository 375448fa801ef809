"""Filling the page's templates."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from forensics.analysis.comparison import Comparison
from forensics.analysis.diff.summary import ParserDiff
from forensics.analysis.scores.cards import Card
from forensics.analysis.scores.ranking import rank
from forensics.analysis.tally import Tally
from forensics.experiments.probe import MEASURES, Probe
from forensics.experiments.whatif import WhatIf
from forensics.records import Blame, Finding
from forensics.records.words import plural
from forensics.views import score
from forensics.views.diff.sections import sections
from forensics.views.document import Claim, Entry, Grid
from forensics.views.probe import sentence
from forensics.views.replay import wording
from forensics.views.report.experiments import probe_charts, what_if_charts
from forensics.views.report.runs import ReportRun, timelines, tracks_of
from forensics.views.report.steps import DECIDERS, run_data
from forensics.views.text import around, safe
from forensics.views.wording import interval_text

EXAMPLES = 3
MEANINGS = {
    Blame.OK: "The action that the reply chose ran",
    Blame.PARSER: "It chose one action, and that did not run",
    Blame.MODEL: "It made no one valid choice or call",
    Blame.HARNESS: "It was lost, cut off or wrongly logged",
    Blame.UNDECIDED: "The text does not settle it",
}


def page(
    comparison: Comparison,
    diff: ParserDiff | None,
    probes: Sequence[Probe],
    costs: Sequence[WhatIf | None],
    cards: Sequence[Card] = (),
) -> str:
    """Logs with no actions have no `diff`. `costs` has an item for each run."""
    tracks = tracks_of(comparison.runs)
    judged = [(track, one) for track in tracks for one in track.run.replay.findings if one.step.space]
    tally = Tally()
    for _, finding in judged:
        tally.add(finding)
    style, script = (_asset(name) for name in ("report.css", "report.js"))
    template = _environment().get_template("page.html")
    return template.render(
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'",
        tracks=tracks,
        tally=tally,
        examples=_examples(judged, tally),
        timelines=timelines(tracks, comparison.metric),
        data=[run_data(track) for track in tracks],
        diff=diff,
        scores=score.sections(cards, rank(cards), examples=EXAMPLES) if cards else [],
        what_ifs=[(track, cost) for track, cost in zip(tracks, costs, strict=True) if cost],
        probes=probes,
        comparison=comparison,
        version=version("parser-forensics"),
    )


def _examples(judged: Sequence[tuple[ReportRun, Finding]], tally: Tally) -> list[tuple[ReportRun, Finding]]:
    """A few failures: the commonest kind first, and every kind once before any kind twice."""
    turns: dict[tuple[Blame, str], int] = {}
    ranked = []
    for track, finding in judged:
        if finding.failed:
            kind = finding.verdict.blame, finding.verdict.kind
            turns[kind] = turns.get(kind, 0) + 1
            ranked.append(((turns[kind], -tally.kinds[kind]), (track, finding)))
    return [example for _, example in sorted(ranked, key=lambda pair: pair[0])[:EXAMPLES]]


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: safe(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    helpers = (around, interval_text, plural, probe_charts, sections, sentence, what_if_charts)
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.globals |= {
        "wording": wording,
        "DECIDERS": DECIDERS,
        "MEANINGS": MEANINGS,
        "MEASURES": MEASURES,
    }
    environment.tests |= {
        "grid": lambda block: isinstance(block, Grid),
        "claim": lambda block: isinstance(block, Claim),
        "entry": lambda block: isinstance(block, Entry),
    }
    return environment


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _digest(source: str) -> str:
    """How the content security policy names the page's own style or script, and so admits no other."""
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
