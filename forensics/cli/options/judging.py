"""Which parsers and which model read the thoughts."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from forensics.attribution import Examiner
from forensics.backend import DEFAULT_MODEL, MODES, ModelSettings
from forensics.cli.options.shared import Offline, Redacting, comma_list
from forensics.parsers import load_parser
from forensics.records import Finding, Replay, Session
from forensics.views.notices import notice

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
            warn=lambda message: notice(self.mask(message)),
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
        from forensics.corpus import load_labels
        from forensics.parsers.panel import assemble

        names = None if self.parsers is None else comma_list(self.parsers)
        settings = self.settings(temperature=self.temperature, mode=self.mode)
        return Examiner(
            parsers=assemble(names, settings, offline=self.offline),
            baseline=load_parser(self.baseline) if self.baseline else None,
            labels=load_labels(self.labels or ()),
            judge_all=self.judge != "disputed",
            jobs=self.jobs,
        )

    def stream(self, sessions: Sequence[Session]) -> Iterator[tuple[Session, Iterator[Finding]]]:
        """Each session with its findings, masked by --redact, under a progress bar."""
        examiner = self.examiner()
        for session in sessions:
            yield session, map(self.mask.finding, examiner.stream(session))

    def replay(self, sessions: Sequence[Session]) -> list[Replay]:
        """The same, held in memory."""
        return [Replay(session, list(findings)) for session, findings in self.stream(sessions)]
