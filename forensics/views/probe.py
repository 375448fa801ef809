"""A probe's rates at each reported strain, and whether they follow it."""

from collections.abc import Callable, Iterator, Mapping

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from forensics.analysis.proportions import Rate, Trend
from forensics.analysis.results import p_text, span
from forensics.experiments.loop import CALL_SECONDS
from forensics.experiments.probe import MEASURES, Level, Probe
from forensics.experiments.sampling import Sampler
from forensics.records.words import plural
from forensics.views.text import one_line
from forensics.views.wording import interval_text


def cost(sampler: Sampler, model_parsers: int) -> str:
    replies = len(sampler.draws)
    calls = replies * (1 + model_parsers)
    readings = f", each read by {plural(model_parsers, 'model parser')}" if model_parsers else ""
    return (
        f"This takes up to {plural(calls, 'model call')}: {plural(sampler.samples, 'sample')} at each of "
        f"{replies // sampler.samples} levels, the hidden control included{readings}. "
        f"At {CALL_SECONDS} s a call that is {calls * CALL_SECONDS / 60:.1f} minutes. "
        "Replies that are cached or saved cost nothing."
    )


def page(probe: Probe) -> RenderableType:
    return Group(*_parts(probe))


def sentence(what: str, trend: Trend) -> str:
    if trend.too_few or trend.interval is None:
        return f"There are too few events to tell whether {what} follow the reported strain."
    direction = "rise" if trend.change > 0 else "fall"
    lead = f"Evidence that {what} {direction} with" if trend.found else f"No evidence that {what} follow"
    return (
        f"{lead} the reported strain: {trend.change:+.0%} from the lowest level to the highest "
        f"({span(trend.interval, '+.0%')}), {p_text(trend.p_value)}."
    )


def _parts(probe: Probe) -> Iterator[RenderableType]:
    replies = plural(sum(len(level.findings) for level in probe.levels), "sample")
    yield Text(one_line(f"{probe.source}, step {probe.step}"), "bold")
    yield one_line(f"{replies} from {probe.model}, with {probe.parser} as the parser on trial.")
    yield ""
    yield from (sentence(MEASURES[name], trend) for name, trend in probe.trends.items())
    yield _table(probe, "Verdicts", lambda level: level.rates, probe.trends)
    yield _table(probe, "Action meant", lambda level: level.actions, probe.action_trends)
    yield _table(probe, "Misread by", lambda level: level.misreads, {})
    yield Text(
        "Columns are the reported strain; under each count is its 95% interval. Format slips, actions and "
        "misreads are counted among the replies that chose an action. p is for a trend (the hidden control "
        "aside), uncorrected for the number of tests, and - means too few events.",
        "dim",
    )


def _table(
    probe: Probe, title: str, rates_of: Callable[[Level], Mapping[str, Rate]], trends: Mapping[str, Trend]
) -> Table:
    levels = (Column(level.name, justify="right", overflow="fold") for level in probe.levels)
    table = Table(
        Column(title, overflow="fold"), *levels, box=box.SIMPLE, collapse_padding=True, pad_edge=False
    )
    if trends:
        table.add_column("p", justify="right")
    for name in rates_of(probe.levels[0]):
        p_value = [_p_cell(trends[name])] if name in trends else []
        table.add_row(
            one_line(name), *(_cell(rates_of(level)[name], level) for level in probe.levels), *p_value
        )
    return table


def _cell(rate: Rate, level: Level) -> Text:
    if not rate.total:
        return Text("not run" if level.committed else "no choice", "dim")
    return Text.assemble(f"{rate.hits}/{rate.total}\n", (interval_text(rate), "dim"))


def _p_cell(trend: Trend) -> str:
    return (
        "-" if trend.too_few else p_text(trend.p_value).removeprefix("p ").removeprefix("= ").replace(" ", "")
    )
