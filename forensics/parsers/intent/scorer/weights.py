"""The scorer's numbers, and their file: a line of JSON and then whole numbers, gzipped. It holds no code."""

import gzip
import json
import sys
import zlib
from array import array
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from forensics.records import InputError

SHIPPED = Path(__file__).with_name("weights.bin")
VERSION = 1
"""It changes with the features, since weights mean nothing under other ones."""

WIDTH = 32
CONTEXT = 16
"""How many of a candidate's numbers the other candidates see."""
RELATIONS = 3
OUTPUTS = 9
SHAPES = {"hidden": (WIDTH + RELATIONS * CONTEXT + 1, WIDTH), "output": (WIDTH + 1, OUTPUTS)}
"""The last row of each layer is its bias."""
FEATURE_UNIT = 128
LAYER_UNIT = 1024
"""What 1.0 is stored as."""
_MOST_FEATURES = 1_000_000


def key_of(feature: str) -> int:
    """Only this hash is stored, and none of the text that a scorer was trained on."""
    return zlib.crc32(feature.encode("utf-8", "surrogatepass"))


@dataclass(frozen=True)
class Weights:
    keys: "array[int]"
    """Of the features, in rising order."""
    features: "array[int]"
    """A row of `WIDTH` numbers to each key."""
    hidden: "array[int]"
    output: "array[int]"

    def to_bytes(self) -> bytes:
        head = json.dumps({"scorer": VERSION, "features": len(self.keys)}).encode() + b"\n"
        parts = (_little_endian(part).tobytes() for part in vars(self).values())
        return gzip.compress(head + b"".join(parts), mtime=0)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with gzip.open(path) as file:
                head = json.loads(file.readline(200))
                count = head["features"]
                if head["scorer"] != VERSION or not 0 < count <= _MOST_FEATURES:
                    raise ValueError
                sizes = (count, count * WIDTH, *(rows * columns for rows, columns in SHAPES.values()))
                parts = [array(code) for code in "Ibhh"]
                for part, size in zip(parts, sizes, strict=True):
                    part.fromfile(file, size)
                if file.read(1):
                    raise ValueError
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
            cause = getattr(error, "strerror", None) or "it is damaged, or is no scorer of this release"
            raise InputError(
                f"Cannot load the scorer {path}: {cause}. "
                "Make one with `forensics corpus train CORPUS --to FILE`."
            ) from None
        return cls(*map(_little_endian, parts))


def _little_endian(numbers: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        numbers = numbers[:]
        numbers.byteswap()
    return numbers
