"""One request through instructor to an OpenAI-compatible server, with each of its failures given a name."""

import logging
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import instructor
import openai
from instructor.core import IncompleteOutputException, InstructorRetryException
from pydantic import BaseModel

from forensics.backend.replies import BackendError, Reply
from forensics.backend.settings import ModelSettings

# Its failures are reported once, by name, and not also as log lines on stderr.
logging.getLogger("instructor").addHandler(logging.NullHandler())


def fill(
    settings: ModelSettings,
    key: str | None,
    request: Mapping[str, Any],
    form: type[BaseModel],
    timeout: float,
) -> Reply:
    """Have the model fill in `form`. The reply's text is the validated form, as JSON."""
    client = _client(settings.url, settings.is_local, settings.mode, key, timeout)
    # Copied, since some modes write into the messages. No `context=`: it would run them as templates.
    arguments = {**request, "messages": [dict(message) for message in request["messages"]]}
    try:
        return Reply(client.create(response_model=form, **arguments).model_dump_json())
    except IncompleteOutputException as error:
        raise BackendError.cut_off() from error
    except InstructorRetryException as error:
        raise _name(error, settings.url, timeout) from error


def _name(error: InstructorRetryException, url: str, timeout: float) -> BackendError:
    match error.__cause__:
        case openai.APIStatusError(status_code=status, response=response):
            # A refusal of the key may quote it.
            return BackendError.from_status(status, "not authorised" if status == 401 else response.text)
        case openai.APITimeoutError():
            return BackendError.timed_out(timeout)
        case openai.APIConnectionError():
            return BackendError.unreachable(url)
    return (
        BackendError.invalid()
        if getattr(error.last_completion, "choices", None)
        else BackendError.garbled(url)
    )


@lru_cache(maxsize=8)
def _client(url: str, is_local: bool, mode: str, key: str | None, timeout: float) -> instructor.Instructor:
    client = openai.OpenAI(
        base_url=f"{url}/v1",
        api_key=key or "unused",
        timeout=timeout,
        max_retries=0,
        http_client=openai.DefaultHttpxClient(trust_env=not is_local),
    )
    return instructor.from_openai(client, mode=instructor.Mode[mode.upper()])
