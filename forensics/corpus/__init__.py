"""The regression corpus: cases, and mining, scoring, checking and calibrating with them."""

from forensics.corpus.cases import Answer, Case
from forensics.corpus.store import (
    add_cases,
    bundled_corpora,
    find_corpora,
    load_labels,
    read_cases,
    save_label,
)

__all__ = [
    "Answer",
    "Case",
    "add_cases",
    "bundled_corpora",
    "find_corpora",
    "load_labels",
    "read_cases",
    "save_label",
]
