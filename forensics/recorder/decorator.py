"""The decorator, which leaves the function as it was."""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, TypeVar, cast

from forensics.answers import answer_space
from forensics.recorder.log import Log, begun
from forensics.recorder.offers import Offer
from forensics.recorder.outcomes import Row
from forensics.records import InputError, Space

F = TypeVar("F", bound=Callable[..., Any])
Offered = Iterable[Any] | Space | str | os.PathLike[str]

_LIKE_A_REPLY = re.compile(r"(?:^|_)(?:reply|response|completion|output|thought|text|content|raw)$")


def record(
    path: str | os.PathLike[str],
    *,
    tools: Offered | None = None,
    actions: Offered | None = None,
    answers: str | None = None,
    fields: Mapping[str, Any] | Callable[..., Mapping[str, Any]] | None = None,
    reply: Callable[..., str | None] | None = None,
    result: Callable[[Any], Any] | None = None,
) -> Callable[[F], F]:
    """Append each call of a parser to `path`: the raw reply, and what it returned or raised.

    `fields` are added to each row. It may be a function, which like `reply` gets the parser's own arguments.
    `reply` gives the raw reply where that is not plainly one of them. `result` turns what the parser
    returned into a name, a call, a list of calls or None.
    """
    if tools is not None and actions is not None:
        raise InputError("record was given both `tools` and `actions`: give one of them.")
    log = Log(path)
    offered = actions if answers is None else answer_space(answers)
    offer = Offer("actions", offered) if tools is None else Offer("tools", tools)

    def decorate(function: Any) -> Any:
        if isinstance(function, staticmethod | classmethod):
            return type(function)(decorate(function.__func__))
        reply_in = reply or _reply_argument(function)

        def begin(args: Any, kwargs: Any) -> Row | None:
            """The arguments are read before the call, which may change them."""
            added = {}
            with log.guard("`fields` failed, so they were left out"):
                added = dict(fields(*args, **kwargs) if callable(fields) else fields or {})
            with log.guard("a call was not recorded"):
                return begun(reply_in(*args, **kwargs), offer, added)
            return None

        def plain(*args: Any, **kwargs: Any) -> Any:
            row = begin(args, kwargs)
            try:
                value = function(*args, **kwargs)
            except BaseException as error:
                log.raised(row, error)
                raise
            log.returned(row, value, result)
            return value

        async def awaited(*args: Any, **kwargs: Any) -> Any:
            row = begin(args, kwargs)
            try:
                value = await function(*args, **kwargs)
            except BaseException as error:
                log.raised(row, error)
                raise
            log.returned(row, value, result)
            return value

        is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        return wraps(function)(awaited if is_async else plain)

    return cast("Callable[[F], F]", decorate)


def _reply_argument(function: Callable[..., Any]) -> Callable[..., Any]:
    """What picks the reply out of a call. A wrong guess would blame the parser, so any doubt is an error."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        signature = inspect.Signature()
    found = [
        one
        for one in signature.parameters.values()
        if one.name not in ("self", "cls") and one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
    ]
    found = [one for one in found if one.default is one.empty] or found
    found = [one for one in found if _LIKE_A_REPLY.search(one.name)] or found
    found = [one for one in found if one.annotation in (str, "str")] or found
    if len(found) != 1:
        raise InputError(
            f"record cannot tell which argument of {getattr(function, '__name__', 'the parser')} is the "
            "reply. Give `reply`, a function of the same arguments, as in: reply=lambda a, b: b"
        )
    return lambda *args, **kwargs: signature.bind(*args, **kwargs).arguments.get(
        found[0].name, found[0].default
    )
