"""Put your own parser on trial from Python: python examples/own_parser.py"""

import re
from pathlib import Path

import forensics

LOG = Path(__file__).with_name("support_agent.jsonl")
ACTIONS = ["search_docs", "ask_user", "issue_refund", "close_ticket"]


def parse(thought: str) -> str | None:
    """The kind of parser that many loops start with: the first name in the text."""
    found = re.search("|".join(ACTIONS), thought)
    return found[0] if found else None


def main() -> None:
    [result] = forensics.replay(LOG, actions=ACTIONS, baseline=parse)
    print(result.summary)
    for finding in result.findings:
        if finding.failed:
            print(f"step {finding.step.index}: {finding.verdict.blame}. {finding.verdict.reason}")

    verdict = forensics.examine("Action: Ask User", actions=ACTIONS, baseline=parse).verdict
    if verdict.proof:
        print(f"{verdict.proof.text!r} would have been read as {verdict.proof.action}")


if __name__ == "__main__":
    main()
