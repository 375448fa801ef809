"""Which model to ask, where, and how."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from ipaddress import ip_address
from urllib.parse import urlsplit

from forensics.records import InputError

DEFAULT_MODEL = "qwen2.5:7b"
DEFAULT_CONTEXT = 4096
MODES = ("json_schema", "json", "md_json", "tools")

_PORTS = {"": 11434, "http": 80, "https": 443}


@dataclass(frozen=True)
class ModelSettings:
    host: str | None = None
    """In any form that `OLLAMA_HOST` takes. That variable is the default."""
    model: str = field(default_factory=lambda: os.environ.get("FORENSICS_MODEL") or DEFAULT_MODEL)
    temperature: float = 0.0
    timeout: float = 120.0
    """Seconds for one request. The first gets longer, since it loads the model."""
    num_ctx: int = DEFAULT_CONTEXT
    mode: str = "json_schema"
    """How the model parsers ask for their answer: one of `MODES`."""
    cache: bool = True
    redact: Callable[[str], str] | None = None
    """Applied to every message before it is sent."""
    warn: Callable[[str], None] = lambda notice: None

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise InputError(f"There is no mode {self.mode!r}: use one of {', '.join(MODES)}.")
        if not (self.timeout > 0 and self.num_ctx > 0 and self.temperature >= 0):
            raise InputError("Give a --timeout and a --num-ctx above 0, and a --temperature of at least 0.")

    @cached_property
    def url(self) -> str:
        """The server's root, read as Ollama's own client reads it, without a trailing `/v1`."""
        host = (self.host or os.environ.get("OLLAMA_HOST", "")).strip()
        scheme, _, rest = host.rpartition("://")
        try:
            parts = urlsplit(f"//{rest}")
            port = parts.port or _PORTS[scheme.lower()]
        except (ValueError, KeyError):
            raise InputError(
                f"{host!r} is not a server's address: give --host or OLLAMA_HOST as HOST:PORT or a URL."
            ) from None
        name = parts.hostname or "127.0.0.1"
        name = f"[{name}]" if ":" in name else name
        return f"{scheme.lower() or 'http'}://{name}:{port}{parts.path.rstrip('/').removesuffix('/v1')}"

    @property
    def is_local(self) -> bool:
        """Whether text sent to the server stays on this machine. Proxies apply only when it does not."""
        name = urlsplit(self.url).hostname or ""
        try:
            return ip_address(name).is_loopback or ip_address(name).is_unspecified
        except ValueError:
            return name == "localhost"


def server_context() -> int:
    """The context size that Ollama can be relied on to use when a request names none."""
    size = os.environ.get("OLLAMA_CONTEXT_LENGTH", "")
    return int(size) if size.isdecimal() else DEFAULT_CONTEXT
