"""Lets commands share options: a parameter typed as an `OptionGroup` stands for all of its fields."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields
from functools import wraps
from inspect import Parameter, Signature, isclass, signature
from typing import Any, dataclass_transform


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True, eq=False, repr=False)
class OptionGroup:
    """A frozen dataclass whose fields are Typer options. Groups that share a field share its option."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)

    @contextmanager
    def in_effect(self) -> Iterator[None]:
        """Surrounds the command that the group was given to."""
        yield


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each group's fields as options, and hand `command` the groups filled in."""
    own = dict(signature(command, eval_str=True).parameters)
    groups = {
        name: own.pop(name).annotation
        for name, parameter in list(own.items())
        if isclass(parameter.annotation) and issubclass(parameter.annotation, OptionGroup)
    }

    @wraps(command)
    def expanded(**values: Any) -> None:
        filled = {
            name: group(**{field.name: values[field.name] for field in fields(group)})
            for name, group in groups.items()
        }
        with ExitStack() as stack:
            for group in filled.values():
                stack.enter_context(group.in_effect())
            command(**{name: values[name] for name in own}, **filled)

    shared = {name: field for group in groups.values() for name, field in signature(group).parameters.items()}
    parameters = [p.replace(kind=Parameter.KEYWORD_ONLY) for p in (own | shared | own).values()]
    expanded.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded
