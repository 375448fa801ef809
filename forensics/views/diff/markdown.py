"""The diff as Markdown."""

from collections.abc import Sequence

from forensics.views.diff.blocks import Block, Entry, Grid, Section
from forensics.views.text import excerpt, markdown_cell, markdown_table


def as_markdown(sections: Sequence[Section]) -> str:
    parts = ["# Parser diff"]
    for section in sections:
        parts += [f"## {markdown_cell(section.title)}", *map(_block, section.blocks)]
    return "\n\n".join(parts)


def _block(block: Block) -> str:
    if isinstance(block, Grid):
        return markdown_table(block.header, block.rows)
    if isinstance(block, Entry):
        about = block.about
        quoted = [f"text: {excerpt(about.step.judged_text, about.verdict.span, 400).plain}"] if about else []
        items = (f"- {markdown_cell(line)}" for line in (*quoted, *block.lines))
        return "\n".join([f"**{markdown_cell(block.title)}**", "", *items])
    return markdown_cell(block)
