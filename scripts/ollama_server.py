"""Start a real Ollama with a small model, on a free loopback port.

    python scripts/ollama_server.py                         # serve until Ctrl-C
    python scripts/ollama_server.py -- pytest tests/live    # run a command against it, then stop

Uses the `ollama` on PATH, or installs one with micromamba. What it installs or builds is kept for next time.
"""

import argparse
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from forensics.backend import ModelSettings
from forensics.backend.catalog import fetch_catalog
from forensics.records import ModelUnavailableError

PACKAGE = "ollama=0.24.0=cpu*"
QUANTISATIONS = {"135m": (), "360m": ("-q", "q8_0"), "1.7b": ("-q", "q4_K_M")}
STARTING_SECONDS = 60

MODELFILE = '''\
FROM .
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
'''


def find_ollama(state: Path) -> str:
    prefix = state / "env"
    places = os.pathsep.join([*os.get_exec_path(), str(prefix / "bin"), str(prefix / "Library" / "bin")])
    if not shutil.which("ollama", path=places) and (micromamba := shutil.which("micromamba")):
        run_quietly(
            "Installing Ollama", [micromamba, "create", "-y", "-p", prefix, "-c", "conda-forge", PACKAGE]
        )
    return shutil.which("ollama", path=places) or sys.exit(
        "Neither ollama nor micromamba is on PATH: install one of them, and run this again."
    )


@contextmanager
def serving(ollama: str, state: Path) -> Iterator[str]:
    """Yield the address of a server that is stopped afterwards."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    settings = {
        "OLLAMA_HOST": host,
        "OLLAMA_MODELS": str(state / "models"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",  # Pruning would delete a model that another server is still building.
    }
    with (
        (state / "server.log").open("wb") as log,
        subprocess.Popen([ollama, "serve"], env=os.environ | settings, stdout=log, stderr=log) as server,
    ):
        try:
            deadline = time.monotonic() + STARTING_SECONDS
            while installed_models(host) is None:
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"Ollama did not start: see {log.name}.")
                time.sleep(0.2)
            yield host
        finally:
            server.terminate()


def installed_models(host: str) -> list[str] | None:
    try:
        return list(fetch_catalog(ModelSettings(host)).digests)
    except ModelUnavailableError:
        return None


def provide_model(ollama: str, host: str, size: str, threads: int | None, state: Path) -> str:
    """Build the model unless it is there already, and return its name."""
    model = f"smollm2:{size}"
    with TemporaryDirectory(dir=state) as folder:

        def create(name: str, recipe: str, *flags: str) -> str:
            modelfile = Path(folder, "Modelfile")
            modelfile.write_text(recipe, encoding="utf-8", newline="")
            run_quietly(
                f"Building {name}", [ollama, "create", name, "-f", modelfile, *flags], OLLAMA_HOST=host
            )
            return name

        if model not in (installed_models(host) or ()):
            download(size, folder)
            create(model, MODELFILE, *QUANTISATIONS[size])
        if threads:
            return create(f"{model}-t{threads}", f"FROM {model}\nPARAMETER num_thread {threads}\n")
    return model


def download(size: str, folder: str) -> None:
    from huggingface_hub import snapshot_download

    snapshot_download(
        f"HuggingFaceTB/SmolLM2-{size.upper()}-Instruct",
        local_dir=folder,
        allow_patterns=["model.safetensors", "*config.json", "tokenizer.json", "special_tokens_map.json"],
        ignore_patterns=["*/*"],
    )


def run_quietly(task: str, command: list[str | Path], **variables: str) -> None:
    print(f"{task}...", file=sys.stderr)
    done = subprocess.run(
        command, env=os.environ | variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    if done.returncode:
        sys.exit(f"{task} failed:\n{done.stdout[-2000:].decode(errors='replace')}")


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--size", type=str.lower, choices=QUANTISATIONS, default="135m", help="of SmolLM2")
    options.add_argument("--threads", type=int, help="CPU threads for the model; default: Ollama's choice")
    options.add_argument(
        "--state",
        type=Path,
        default=user_cache_path("forensics", appauthor=False) / "ollama",
        help="where Ollama and the models are kept; default: %(default)s",
    )
    options.add_argument("command", nargs="*", help="after --, a command to run while the server is up")
    given = options.parse_args()
    state = given.state.resolve()
    state.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    with FileLock(state / "setup.lock"):
        ollama = find_ollama(state)
    with serving(ollama, state) as host:
        with FileLock(state / "setup.lock"):
            model = provide_model(ollama, host, given.size, given.threads, state)
        variables = {
            "OLLAMA_HOST": host,
            "FORENSICS_MODEL": model,
            "FORENSICS_TEST_HOST": host,
            "FORENSICS_TEST_MODEL": model,
        }
        if given.command:
            return subprocess.run(given.command, env=os.environ | variables).returncode
        print(*(f"{name}={value}" for name, value in variables.items()), sep="\n", flush=True)
        print("Serving until Ctrl-C.", file=sys.stderr)
        while True:
            time.sleep(60)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"{error}. Mend that and run this again: what is done already is kept.")
