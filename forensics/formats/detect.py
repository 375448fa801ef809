"""Telling a log's format from its first rows."""

from forensics.formats.agora import Agora
from forensics.formats.base import Format
from forensics.formats.boredom import Boredom
from forensics.formats.chat import Chat
from forensics.formats.inspect_ai import Inspect
from forensics.formats.lm_eval import LmEval
from forensics.formats.mmlu_pro import MmluPro
from forensics.formats.openai_batch import OpenAIBatch
from forensics.formats.plain import Plain
from forensics.formats.rows import NotALogError
from forensics.formats.table import Table

KNOWN: tuple[type[Format], ...] = (Inspect, LmEval, MmluPro, Agora, Boredom, OpenAIBatch, Chat)
"""The more particular a format, the earlier it stands."""


def detect(table: Table) -> Format:
    """A known format, unless the user maps more than the action and so asks for a plain table."""
    if not table.source.named and table.head[0].keys() >= {"verdict", "executed", "intended"}:
        raise NotALogError(f"{table.name} is the result of a replay.")
    if table.options.mapping.keys() <= {"action"}:
        for known in KNOWN:
            if 2 * sum(map(known.recognises, table.head)) >= len(table.head):
                return known(table)
    return Plain(table)
