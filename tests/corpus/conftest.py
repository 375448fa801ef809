import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def v1(tmp_path):
    """A copy of a version-1 corpus, with its baseline and a calibration record."""
    return Path(shutil.copytree(Path(__file__).parents[1] / "fixtures" / "corpus-v1", tmp_path / "v1"))


@pytest.fixture
def jsonl(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    return write
