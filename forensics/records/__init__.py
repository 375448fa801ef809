"""The data that flows through the product. No I/O happens here."""

from forensics.records.actions import Action, ActionSpace
from forensics.records.errors import ForensicsError, InputError, ModelUnavailableError
from forensics.records.labels import Label, Labels, text_hash
from forensics.records.masks import Mask
from forensics.records.original import QUEUE_ACTIONS, is_original
from forensics.records.readings import Reading, Span, Status
from forensics.records.steps import Session, Step
from forensics.records.verdicts import FAILURES, Blame, Finding, Proof, Replay, Verdict

__all__ = [
    "FAILURES",
    "QUEUE_ACTIONS",
    "Action",
    "ActionSpace",
    "Blame",
    "Finding",
    "ForensicsError",
    "InputError",
    "Label",
    "Labels",
    "Mask",
    "ModelUnavailableError",
    "Proof",
    "Reading",
    "Replay",
    "Session",
    "Span",
    "Status",
    "Step",
    "Verdict",
    "is_original",
    "text_hash",
]
