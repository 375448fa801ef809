"""One request through Ollama's own client, with each of its failures given a name."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import httpx
import ollama

from forensics.backend.replies import BackendError, Reply
from forensics.backend.settings import ModelSettings


def send(settings: ModelSettings, request: Mapping[str, Any], timeout: float) -> Reply:
    try:
        response = _client(settings.url, settings.is_local, timeout).chat(**request)
    except ollama.ResponseError as error:
        raise BackendError.from_status(error.status_code, str(error.error)) from error
    except httpx.TimeoutException as error:
        raise BackendError.timed_out(timeout) from error
    except (ConnectionError, httpx.HTTPError) as error:
        raise BackendError.unreachable(settings.url) from error
    except (ValueError, TypeError) as error:
        raise BackendError.garbled(settings.url) from error
    done_reason = (response.done_reason or "stop") if response.done else "aborted"
    return Reply(response.message.content or "", done_reason)


@lru_cache(maxsize=8)
def _client(url: str, is_local: bool, timeout: float) -> ollama.Client:
    return ollama.Client(url, timeout=timeout, trust_env=not is_local)
