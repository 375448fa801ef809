"""MMLU-Pro's result files. `pred` is what its regex read, and `answer` is the right answer."""

from collections.abc import Iterator
from typing import ClassVar

from forensics.files.rows import Fields, RowError
from forensics.files.table import Table
from forensics.formats.base import Format, reply_text
from forensics.formats.options import LogOptions
from forensics.formats.spaces import lettered
from forensics.records import Step

_REPLY_FIELDS = ("generated_text", "model_outputs", "response")
"""The name differs between the benchmark's scripts."""


class MmluPro(Format):
    name = "mmlu-pro"
    rank = 2
    usual_mapping: ClassVar = {"thought": "generated_text", "action": "pred", "actions": "options"}
    usual_action = "pred"
    usual_gold = "answer"
    usual_id = "question_id"

    def __init__(self, table: Table, options: LogOptions) -> None:
        super().__init__(table, options)
        self.mapping["thought"] = next((one for one in _REPLY_FIELDS if one in table.columns), "response")

    @staticmethod
    def recognises(fields: Fields) -> bool:
        has_reply = not fields.keys().isdisjoint(_REPLY_FIELDS)
        return (
            has_reply and fields.keys() >= {"question_id", "pred"} and isinstance(fields.get("options"), list)
        )

    def steps(self, fields: Fields, index: int) -> Iterator[Step]:
        if self.mapping["thought"] not in fields:
            raise RowError(f"it has no field {self.mapping['thought']!r}")
        space = self.options.space or lettered(fields.get("options"))
        thought = reply_text(fields[self.mapping["thought"]])
        yield self.step(index, fields, thought, space, action_logged=False)
