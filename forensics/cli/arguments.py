"""Typer's command and group, with a quicker start and plainer help."""

from inspect import signature
from typing import Any, Literal, get_args, get_origin

from typer.core import TyperCommand, TyperGroup

_TEXT = (str, str | None, list[str], list[str] | None)


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_flags(super().get_params(ctx))


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_flags(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Leave to Typer whatever has to be checked or converted, and take the rest as it stands.

        Typer validates even text and defaults with pydantic, which takes longer to load than a replay to run.
        """
        given, extra, _ = self.make_parser(ctx).parse_args(list(args))
        values = {param.name: param.consume_value(ctx, given)[0] for param in self.params}
        declared = signature(self.callback).parameters if self.callback else {}
        if extra or given.keys() - values.keys():
            return super().parse_args(ctx, args)
        if not all(_is_ready(one, values[one.name], declared[one.name].annotation) for one in self.params):
            return super().parse_args(ctx, args)
        ctx.params.update(values)
        return []


def _plain_flags(params: list[Any]) -> list[Any]:
    for param in params:
        if getattr(param, "is_flag", False):
            param.metavar = ""  # Or the help shows <bool>, as if the flag took a value.
            if not param.expose_value:
                param.default = False  # That of --help is None, which Typer would validate.
    return params


def _is_ready(param: Any, value: object, annotation: Any) -> bool:
    if param.callback or (param.required and not value):
        return False
    if value is param.default or isinstance(value, bool):
        return True
    kind = (get_args(annotation) or (annotation,))[0]
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    return kind in _TEXT and isinstance(value, str | list | tuple)
