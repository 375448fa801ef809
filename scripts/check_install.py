"""Check that a built wheel and a git URL each install a `forensics` that works outside the checkout.

    python scripts/check_install.py

The git URL installs what is committed.
"""

import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]


def check(folder: Path) -> None:
    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    pip = (programs / "python", "-m", "pip", "--quiet")
    run(*pip, "wheel", "--no-deps", ROOT)
    for source in (next(folder.glob("*.whl")), f"git+{ROOT.as_uri()}"):
        run(*pip, "install", "--no-compile", source)
        run(programs / "forensics", "replay", "--demo", "--offline")
        run(programs / "forensics", "corpus", "check")
        run(programs / "python", "-m", "forensics", "--version")
        run(*pip, "uninstall", "--yes", "parser-forensics")
        print(f"Works when installed from {source}")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        check(Path(name))
