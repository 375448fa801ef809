"""Public replies whose answers are free-form."""

import re
from collections.abc import Iterator
from random import Random

from forensics.answers import MathSpace, NumberSpace
from forensics.answers.numerals import find_numerals
from forensics.answers.spaces import bare_number
from forensics.corpus.teaching import NO_CHOICE, Lesson
from forensics.parsers.intent.syntax.markers import find_markers
from forensics.records import Space
from training.clones import Clone
from training.phrasebook import book_of, draw

_NUMBER, _MATH = NumberSpace(), MathSpace()
_STATED = re.compile(r"(?s)(.*?)\s*(?:(?:So,? t|Therefore, t|T)he answer is|\nA:) (.{1,40}?)\.?\s*(?:\n.*)?")
_SUM = re.compile(r"\(?\$?\d[\d.,]*(?:\)? ?[-+*/x×] ?\(?\$?\d[\d.,]*)+\)? ?= ?")
_SENTENCE_END = re.compile(r"(?<=[.\n])\s+(?=\S)|\n")


def _has(text: str, answer: str) -> bool:
    return any(answer in (one.removesuffix("%") for one in numeral.texts) for numeral in find_numerals(text))


def _cut_off(working: str, space: Space, random: Random) -> Iterator[Lesson]:
    """Stopped in mid-sentence, well before its end."""
    text = working[: random.randrange(len(working) * 3 // 4 + 1)].rpartition(" ")[0]
    if len(text) > 60 and not re.search(r"(?i)answer|\\boxed|[.:]\s*\Z|= ?\S+(?: \w+){0,3}\Z", text):
        yield Lesson(text, space, NO_CHOICE, 0.01)


def _concluded(working: str, answer: str, random: Random) -> Lesson:
    """With a last sentence in which numbers that were given stand beside the answer."""
    given = [one.texts[0] for one in find_numerals(working[: len(working) // 2]) if one.values]
    others = [one for one in given if one != answer] or [str(random.randrange(2, 60))]
    sentence = draw(book_of("answers"), "summary", random)
    sentence = re.sub(r"\$g", lambda _: random.choice(others), sentence).replace("$c", answer)
    return Lesson(
        f"{working}{random.choice([' ', chr(10), chr(10) * 2])}{sentence}".lstrip(), _NUMBER, {answer}, 0.002
    )


def _planned(sentences: list[str], random: Random) -> Lesson:
    """Ending where it says what is to be done, or with a sum that it does not work out."""
    working, (sum_, equals, _) = " ".join(sentences[:-1]), sentences[-1].rpartition(" = ")
    given = [one.texts[0] for one in find_numerals(" ".join(sentences)) if one.values]
    plan = re.sub(r"\$g", lambda _: random.choice(given), draw(book_of("answers"), "plan", random))
    is_open = (
        equals and "=" not in sum_ and re.search(r"[-+*/x] ?\$?[\d.]+\Z", sum_) and random.random() < 0.4
    )
    return Lesson(f"{working} {sum_ + '.' if is_open else plan}".strip(), _NUMBER, NO_CHOICE, 0.002)


def _restyled(working: str, random: Random) -> str:
    """As other models write: with no sums shown, a sentence to a line, or no full stop at the end."""
    working = re.sub(r"<<.*?>>", "", working) if random.random() < 0.85 else working
    if (share := random.random()) < 0.4:
        working = _SUM.sub(lambda found: found[0] if random.random() < 2 * share - 0.4 else "", working)
    elif share < 0.47:
        working = _SUM.sub(
            lambda found: found[0].rstrip(" =") + random.choice([", which is ", ", or ", ", giving "]),
            working,
        )
    if random.random() < 0.3:
        working = re.sub(r"(?<=\.) (?=[A-Z])", random.choice(["\n", "\n\n", "\nThat means "]), working)
    return working.removesuffix(".") if random.random() < 0.15 else working


def _worked(reply: str) -> Iterator[Lesson]:
    """The label is the number that is stated last. That statement is kept, cut off or put in other words."""
    found = _STATED.fullmatch(reply.strip())
    if not (found and (number := bare_number(found[2]))):
        return
    random, answer = Random(reply), number.texts[0]
    working = _restyled(found[1], random)
    sentences = _SENTENCE_END.split(working)
    space, share = _MATH if random.random() < 0.15 else _NUMBER, random.random()
    if share < 0.08:
        yield Lesson(reply.strip(), space, {answer}, 0.002)
    elif share < 0.15:
        yield from _cut_off(working, space, random)
    elif not _has(sentences[-1], answer):
        yield Lesson(working, space, {answer, *NO_CHOICE}, 0.02)
    elif share > 0.88:
        yield Lesson(_SUM.sub("", sentences[-1]) if share > 0.92 else sentences[-1], space, {answer}, 0.0005)
    elif share > 0.85:
        yield _concluded("", answer, random)
    elif share < 0.25:
        yield _planned(sentences, random)
    else:
        yield (
            _concluded(working, answer, random) if share < 0.45 else Lesson(working, space, {answer}, 0.0005)
        )


def word_problems(clone: Clone, path: str) -> Iterator[Lesson]:
    for row in clone.read(path):
        yield from _worked(row.get("completion") or "")


def solutions(clone: Clone, path: str) -> Iterator[Lesson]:
    for row in clone.read(path):
        for model in (one for one in row.values() if isinstance(one, dict)):
            yield from _worked(model["solution"])


def boxed(clone: Clone, path: str) -> Iterator[Lesson]:
    """Long workings in LaTeX. The label is what the reply boxed, and most boxes are then taken away."""
    has_options = {row["id"] for row in clone.read("data/test.jsonl") if row["options"]}
    for row in clone.read(path):
        reply = row.get("response") or ""
        boxes = [one.value for one in find_markers(reply) if one.kind == "boxed"]
        answers = {reply[start:end].strip() for start, end in boxes}
        if row["id"] in has_options or len(answers) != 1 or not (answer := answers.pop()):
            continue
        random, number = Random(reply), bare_number(answer)
        space = _NUMBER if number and random.random() < 0.6 else _MATH
        answer = number.texts[0] if number and (space is _NUMBER or number.style == "digits") else answer
        if (share := random.random()) < 0.12:
            yield from _cut_off(reply[: boxes[0][0]], space, random)
            continue
        for start, end in reversed(boxes if share < 0.75 else []):
            reply = reply[:start].removesuffix("\\boxed{") + reply[start:end] + reply[end + 1 :]
        yield Lesson(reply, space, {answer}, 0.002)


def scores(clone: Clone, path: str) -> Iterator[Lesson]:
    """A judge's essays. The label is its own tag."""
    for row in clone.read(path):
        if f"[[{row['score']}]]" in (essay := row["judgment"]):
            yield Lesson(
                re.sub(r"\[\[|\]\]", "", essay) if len(essay) % 3 else essay, _NUMBER, {str(row["score"])}
            )
