"""The process that `algebra` starts. It answers each line of JSON with another, or ends if time runs out."""

import faulthandler
import json
import sys

from math_verify import LatexExtractionConfig, StringExtractionConfig, parse, parser, verify


def equal(first: str, second: str) -> bool | None:
    one, other = (
        parse(f"\\boxed{{{text}}}", [LatexExtractionConfig()], "no_fallback", "first_match", None)
        for text in (first, second)
    )
    return (
        (verify(one, other, timeout_seconds=None) or verify(other, one, timeout_seconds=None))
        if one
        else None
    )


def extract(reply: str, letters: list[str]) -> str:
    config = (
        {"extraction_config": [StringExtractionConfig(tuple(letters), lowercase=False)]} if letters else {}
    )
    found = parse(reply, parsing_timeout=None, **config)
    return str(found[-1]) if found else ""


def main() -> None:
    # It would hand arithmetic to Python's `eval`, and logged text is never run as code.
    parser.parse_expr_cached = lambda text: parser.parse_latex_cached(text.replace("**", "^"))
    answers, sys.stdout = sys.stdout, sys.stderr
    print("ready", file=answers, flush=True)
    for line in sys.stdin:
        seconds, job, first, second = json.loads(line)
        faulthandler.dump_traceback_later(seconds, exit=True)  # This stops even one long multiplication.
        answer = equal(first, second) if job == "equal" else extract(first, second)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
