"""Training the scorer: the network of `network` in floating point, with its gradients, under Adam."""

from array import array
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from forensics.parsers.intent.scorer.network import ROLES, Candidate, relations
from forensics.parsers.intent.scorer.weights import (
    CONTEXT,
    FEATURE_UNIT,
    LAYER_UNIT,
    RELATIONS,
    SHAPES,
    WIDTH,
    Weights,
    key_of,
)

Array = NDArray[Any]

_BATCH = 64
_DROPPED = 0.25
"""The share of features that each pass hides, so that no reading rests on one word."""
_ROLE_WEIGHT = 0.5
_ROLE_NOISE = 0.002
_DECAY = 0.002
_CALM = 0.5
_LARGEST = 127 / FEATURE_UNIT


class Example(NamedTuple):
    keys: Array
    """Of every candidate's features, end to end."""
    sizes: Array
    links: Array
    """Pairs, in order: a candidate's slot for one relation, and a candidate in that relation to it."""
    right: Array
    """Which candidates the label allows; and, last, whether it allows "no choice"."""
    roles: Array
    """Which roles each candidate may have."""
    noise: float
    """How often a label of its source is wrong. The noisier, the sooner training gives up on it."""

    @classmethod
    def of(
        cls,
        candidates: Sequence[Candidate],
        right: Sequence[bool],
        roles: Sequence[Collection[str]],
        noise: float,
    ) -> Self:
        links = [
            (index * RELATIONS + relation, other)
            for index, groups in enumerate(relations([one.decision for one in candidates]))
            for relation, group in enumerate(groups)
            for other in group
        ]
        return cls(
            np.array([key_of(feature) for one in candidates for feature in one.features], np.uint32),
            np.array([len(one.features) for one in candidates]),
            np.array(links, np.int32).reshape(-1, 2),
            np.array(right),
            np.array([[role in allowed for role in ROLES] for allowed in roles]),
            noise,
        )


@dataclass(frozen=True)
class Schedule:
    passes: int = 6
    rate: float = 0.02
    fewest: int = 20
    """A feature is learnt if this many examples have it."""
    seed: int = 0
    temperature: float = 1.0
    """What the scores are divided by at the end, to calibrate them."""


def fit(
    examples: Sequence[Example],
    schedule: Schedule,
    start: Weights | None = None,
    advance: Callable[[], None] = lambda: None,
) -> Weights:
    """Given `start`, only the features' rows are trained, and what the layers have learnt is kept."""
    random = np.random.default_rng(schedule.seed)
    seen, counts = np.unique(np.concatenate([np.unique(one.keys) for one in examples]), return_counts=True)
    keys = np.union1d(seen[counts >= schedule.fewest], np.array(start.keys if start else [], np.uint32))
    features = np.zeros((len(keys), WIDTH), np.float32)
    if start:
        features[np.searchsorted(keys, start.keys)] = np.reshape(start.features, (-1, WIDTH)) / FEATURE_UNIT
        layers = [np.reshape(getattr(start, name), shape) / LAYER_UNIT for name, shape in SHAPES.items()]
    else:
        features += random.normal(0, 0.004, features.shape)
        layers = [random.normal(0, shape[0] ** -0.5, shape) for shape in SHAPES.values()]
    table, hidden, output = (_Adam(np.array(one, np.float32)) for one in (features, *layers))
    examples = [_indexed(one, keys) for one in examples]
    for done in range(schedule.passes):
        order = random.permutation(len(examples))
        for at in range(0, len(order), _BATCH):
            rate = schedule.rate * (1 - (done + at / len(order)) / schedule.passes)
            batch = [examples[index] for index in order[at : at + _BATCH]]
            rows, gradients = _gradients(batch, table.values, hidden.values, output.values, random)
            table.step(gradients[0], rate, rows, _LARGEST)
            if not start:
                hidden.step(gradients[1], rate)
                output.step(gradients[2], rate)
        advance()
    output.values[:, 0] /= schedule.temperature
    return Weights(
        array("I", keys.tolist()),
        _whole("b", table.values * FEATURE_UNIT),
        _whole("h", hidden.values * LAYER_UNIT),
        _whole("h", output.values * LAYER_UNIT),
    )


class _Adam:
    def __init__(self, values: Array) -> None:
        self.values, self._mean, self._square = values, np.zeros_like(values), np.zeros_like(values)

    def step(self, gradient: Array, rate: float, rows: Array | slice = slice(None), most: float = 30) -> None:
        mean = self._mean[rows] = 0.9 * self._mean[rows] + 0.1 * gradient
        square = self._square[rows] = 0.99 * self._square[rows] + 0.01 * gradient**2
        moved = self.values[rows] * (1 - _DECAY * rate) - rate * mean / (np.sqrt(square) + _CALM)
        self.values[rows] = moved.clip(-most, most)


def _indexed(example: Example, keys: Array) -> Example:
    """With each key replaced by its row, or by -1."""
    rows = np.searchsorted(keys, example.keys).clip(0, len(keys) - 1)
    return example._replace(keys=np.where(keys[rows] == example.keys, rows, -1).astype(np.int32))


def _gradients(
    batch: list[Example], table: Array, hidden: Array, output: Array, random: np.random.Generator
) -> tuple[Array, list[Array]]:
    """The rows of `table` that a batch touches, and the gradients of those rows and of the two layers."""
    sizes, keys = np.concatenate([one.sizes for one in batch]), np.concatenate([one.keys for one in batch])
    count, starts = len(sizes), np.cumsum([0, *(len(one.sizes) for one in batch)])[:-1]
    kept = (keys >= 0) & (random.random(len(keys)) > _DROPPED)
    rows, columns = np.unique(keys[kept], return_inverse=True)
    ends = np.cumsum([0, *np.add.reduceat(kept.astype(int), np.cumsum(sizes) - sizes)])
    bags = csr_array(
        (np.full(len(columns), 1 / (1 - _DROPPED), np.float32), columns, ends), (count, len(rows))
    )
    own = np.maximum(bags @ table[rows], 0)

    slots, others = np.concatenate(
        [one.links + np.array([start * RELATIONS, start]) for one, start in zip(batch, starts, strict=True)]
    ).T
    signals, context = own[others, :CONTEXT], np.zeros((count * RELATIONS, CONTEXT), np.float32)
    filled, firsts = np.unique(slots, return_index=True)
    if len(slots):
        context[filled] = np.maximum.reduceat(signals, firsts)
    ones = np.ones((count, 1), np.float32)
    first = np.hstack([own, context.reshape(count, -1), ones])
    second = np.hstack([np.maximum(first @ hidden, 0), ones])

    at_output = _errors(batch, second @ output, starts)
    at_hidden = (at_output @ output.T * (second > 0))[:, :-1]
    at_first = at_hidden @ hidden.T
    at_own = at_first[:, :WIDTH].copy()
    link, lane = np.nonzero((signals == context[slots]) & (signals > 0))
    np.add.at(at_own, (others[link], lane), at_first[:, WIDTH:-1].reshape(-1, CONTEXT)[slots[link], lane])
    return rows, [bags.T @ (at_own * (own > 0)), first.T @ at_hidden, second.T @ at_output]


def _errors(batch: list[Example], outputs: Array, starts: Array) -> Array:
    """Of the loss. A label says what was decided but not where, so any right candidate will do."""
    errors = np.zeros_like(outputs)
    for one, start in zip(batch, starts, strict=True):
        here = slice(start, start + len(one.sizes))
        shares = softmax(np.append(outputs[here, 0], 0.0))
        right = shares[one.right].sum()
        errors[here, 0] = (shares * (right - one.right))[:-1] / (right + one.noise + 1e-12)
    roles = np.concatenate([one.roles for one in batch])
    shares = softmax(outputs[:, 1:], axis=1)
    right = (shares * roles).sum(axis=1, keepdims=True)
    errors[:, 1:] = _ROLE_WEIGHT * shares * (right - roles) / (right + _ROLE_NOISE)
    return errors


def _whole(code: str, values: Array) -> "array[int]":
    return array(code, np.rint(values).astype(int).ravel().tolist())
