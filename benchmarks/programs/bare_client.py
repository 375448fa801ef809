"""bare_client.py HOST REQUESTS.json: send each request with Ollama's own client, and do nothing else."""

import json
import sys
from pathlib import Path

from ollama import Client

client = Client(sys.argv[1], trust_env=False)
for request in json.loads(Path(sys.argv[2]).read_bytes()):
    client.chat(**request)
