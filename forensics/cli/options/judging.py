"""Which parsers and which model read the thoughts."""

import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from forensics.attribution import Examiner
from forensics.attribution.workers import Workers
from forensics.backend import DEFAULT_MODEL, MODES, ModelSettings
from forensics.cli.options import pacing
from forensics.cli.options.shared import Offline, Redacting, comma_list
from forensics.parsers import Parser
from forensics.parsers.panel import assemble, is_live
from forensics.records import Finding, InputError, Replay, Session
from forensics.views.notices import notice, progress

_model_option = partial(Option, rich_help_panel="The model")
_parser_option = partial(Option, rich_help_panel="Parsers")


class Connection(Redacting):
    """How to reach a model."""

    host: Annotated[
        str | None, _model_option(metavar="URL", help="The model server. Default: OLLAMA_HOST, or local.")
    ] = None
    model: Annotated[str, _model_option(metavar="NAME", envvar="FORENSICS_MODEL", help="The model.")] = (
        DEFAULT_MODEL
    )
    timeout: Annotated[float, _model_option(metavar="SECONDS", help="The wait for one reply.")] = (
        ModelSettings.timeout
    )
    num_ctx: Annotated[int, _model_option(metavar="TOKENS", help="The model's context size.")] = (
        ModelSettings.num_ctx
    )
    no_cache: Annotated[bool, _model_option("--no-cache", help="Neither reuse nor store replies.")] = False

    def settings(self, **others: Any) -> ModelSettings:
        return ModelSettings(
            host=self.host,
            model=self.model,
            timeout=self.timeout,
            num_ctx=self.num_ctx,
            cache=not self.no_cache,
            redact=self.mask or None,
            warn=self.warn,
            **others,
        )


class Judging(Connection):
    """Everything that bears on readings and verdicts."""

    parsers: Annotated[
        str | None,
        _parser_option(metavar="A,B", help="Names, mine.py:parse or module:function. Default: all five."),
    ] = None
    baseline: Annotated[
        str | None, _parser_option(metavar="PARSER", help="The parser on trial: the one that your loop ran.")
    ] = None
    labels: Annotated[
        list[Path] | None,
        _parser_option(metavar="FILE", help="A corpus whose settled labels outrank parsers. Repeatable."),
    ] = None
    processes: Annotated[
        int | None,
        _parser_option(metavar="N", min=1, max=64, help="Processes to judge a long log. Default: up to 6."),
    ] = None
    judge: Annotated[
        Literal["all", "disputed"] | None,
        _model_option(
            help="Ask the model about all steps, or only failed and undecided ones (default above 500 steps)."
        ),
    ] = None
    jobs: Annotated[int, _model_option(metavar="N", min=1, max=256, help="Requests to keep in flight.")] = 1
    temperature: Annotated[float, _model_option(metavar="T", help="For the model parsers.")] = (
        ModelSettings.temperature
    )
    mode: Annotated[
        str, _model_option("--mode", metavar="MODE", help=f"How to ask for an answer: {', '.join(MODES)}.")
    ] = ModelSettings.mode
    offline: Offline = False

    @property
    def files(self) -> list[str | Path]:
        """What these options read, and so what no output may replace."""
        specs = comma_list(f"{self.parsers or ''},{self.baseline or ''}")
        return [*(self.labels or ()), *(spec.rpartition(":")[0] for spec in specs)]

    def examiner(self) -> Examiner:
        names = None if self.parsers is None else comma_list(self.parsers)
        if names == []:
            raise InputError("--parsers names no parser: write it like --parsers regex,intent.")
        settings = self.settings(temperature=self.temperature, mode=self.mode)
        examiner = Examiner(
            baseline=self._baseline(settings),
            parsers=assemble(names, settings, offline=self.offline),
            judge_all=self.judge != "disputed",
            jobs=self.jobs,
        )
        if self.labels or _live_models(examiner):
            from forensics.corpus import load_labels, passing_witnesses

            examiner.labels = load_labels(self.labels or ())
            examiner.witnesses = passing_witnesses() if _live_models(examiner) else ()
        return examiner

    def stream(
        self, sessions: Sequence[Session], *, bar: bool = True
    ) -> Generator[tuple[Session, Iterator[Finding]], None, None]:
        """Each session with its findings, masked by --redact, under a progress bar if that takes long."""
        examiner = self.examiner()
        models, bar = _live_models(examiner), bar and sys.stderr.isatty()
        slow = bool(models) or (bar and pacing.is_long(sessions))
        total = pacing.count_steps(sessions) if slow else 0
        if models and self.judge is None and total > pacing.LONG_LOG:
            examiner.judge_all = False
            notice(pacing.shortcut_notice(examiner, sessions, total, models))

        def findings(session: Session, shown: Session) -> Iterator[Finding]:
            for finding in workers.stream(session):
                advance()
                yield self.mask.finding(finding)
            shown.skipped = session.skipped

        masked = [self.mask.session(session) for session in sessions]
        with (
            closing(Workers(examiner, self.processes)) as workers,
            progress("Reading", total) if bar and slow else nullcontext(lambda: None) as advance,
        ):
            yield from zip(masked, map(findings, sessions, masked), strict=True)

    def replay(self, sessions: Sequence[Session]) -> list[Replay]:
        """The same, held in memory."""
        with closing(self.stream(sessions)) as results:
            return [Replay(session, list(findings)) for session, findings in results]

    def _baseline(self, settings: ModelSettings) -> Parser | None:
        return assemble([self.baseline], settings, offline=self.offline)[0] if self.baseline else None


def _live_models(examiner: Examiner) -> int:
    """How many of the parsers will call a model, rather than stand in for one."""
    return sum(map(is_live, examiner.parsers))
