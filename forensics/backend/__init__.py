"""The model server: its address, its models, its failures and the cache of its replies.

Importing this package is cheap. The client libraries are loaded by the first request that misses the cache.
"""

from forensics.backend.cache import ReplyCache
from forensics.backend.replies import BackendError, Message, Reply
from forensics.backend.server import Server
from forensics.backend.settings import DEFAULT_MODEL, MODES, ModelSettings

__all__ = [
    "DEFAULT_MODEL",
    "MODES",
    "BackendError",
    "Message",
    "ModelSettings",
    "Reply",
    "ReplyCache",
    "Server",
]
