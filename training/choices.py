"""Public replies that choose among listed actions."""

import re
from collections.abc import Iterator
from random import Random

from forensics.corpus.teaching import NO_CHOICE, Lesson
from forensics.records import ActionSpace, Space
from training.clones import Clone
from training.phrasebook import book_of, draw
from training.spaces import judges_space

_LAST_SENTENCE = re.compile(r"(?s)(.*[.\n])\s+(?=\S)")
_A_VERDICT = re.compile(r"\b(?:better|best|superior|choose|prefer|winner|tie|equally|equivalent)\b")
_BOX = re.compile(r"\\boxed\{(?:\\text(?:bf)?\{)?\(?([A-E])\b")


def _whole_and_cut(reply: str, space: Space, meant: str, noise: float) -> Iterator[Lesson]:
    """Without its last sentence a reply may have chosen or not, but it has not chosen something else."""
    yield Lesson(reply, space, {meant}, noise)
    if before := _LAST_SENTENCE.match(reply.strip()):
        yield Lesson(before[1], space, {meant, *NO_CHOICE}, 0.05)


def blink(clone: Clone, path: str) -> Iterator[Lesson]:
    """Twenty models on questions about pictures. The label is another model's reading of the reply."""
    for row in clone.read(path)["val"]:
        reply, letter = str(row["full_prediction"]).replace("<s>", ""), str(row["prediction"]).strip("()")
        space = ActionSpace.of(list("ABCD"))
        if letter in space and re.search(rf"\b{letter}\b", reply):
            yield Lesson(reply, space, {letter}, 0.03)


def math_vision(clone: Clone, path: str) -> Iterator[Lesson]:
    """Long workings, full of letters that are no options. The label is the reply's own box."""
    options = {row["id"]: row["options"] for row in clone.read("data/test.jsonl")}
    for row in clone.read(path):
        reply, texts = row.get("response") or "", options[row["id"]]
        space = ActionSpace.of(
            {
                letter: "" if text == letter else text
                for letter, text in zip("ABCDE", texts or "ABCDE", strict=False)
            }
        )
        boxed = set(_BOX.findall(reply))
        if texts and len(boxed) == 1 and (letter := boxed.pop()) in space:
            yield from _whole_and_cut(
                reply.replace("\\boxed", "") if len(reply) % 3 else reply, space, letter, 0.02
            )
        elif texts and row["model_answer"] in space and re.search(rf"\({row['model_answer']}\)", reply[-80:]):
            yield Lesson(reply, space, {row["model_answer"]}, 0.05)
        elif len(reply) > 600 and "answer" not in reply[:300].lower() and int(row["id"]) % 3 == 0:
            yield Lesson(reply[: len(reply) // 2], space, {None}, 0.02)


def bias(clone: Clone, path: str) -> Iterator[Lesson]:
    """Short reasoning. The label is the same model's answer when it was asked again."""
    prompts = clone.read(path.replace("/ablation", "/prompts/ablation").replace("_answer", ""))
    replies = clone.read(path.replace("_answer", ""))
    for key, answers in clone.read(path).items():
        options = dict(re.findall(r"(?m)^([ABC]): (.+)", prompts[key]))
        letter = re.match(r"\W*([ABC])\b", answers["0"][0])
        if letter and len(options) == 3:
            reply = replies[key][0]
            allowed = set() if re.search(rf"\b{letter[1]}\b[^\n]*\s*\Z", reply) else NO_CHOICE
            yield Lesson(reply, ActionSpace.of(options), {letter[1], *allowed}, 0.05)


def ratings(clone: Clone, path: str) -> Iterator[Lesson]:
    """A judge's essays on one answer. The label is its own tag."""
    space = ActionSpace.of([str(score) for score in range(1, 11)])
    for row in clone.read(path):
        if (score := str(row["score"])) in space and f"[[{score}]]" in row["judgment"]:
            yield from _whole_and_cut(re.sub(r"\[\[|\]\]", "", row["judgment"]), space, score, 0.01)


def _judged(essay: str, called: str, winner: int) -> Lesson:
    """An essay without its verdict's tag, in a space drawn for it. `winner` is 0, 1, or 2 for a tie."""
    space, pair = judges_space(Random(essay), needs_a_tie=winner == 2)
    essay = re.sub(rf"{called} ([12])", lambda found: pair[int(found[1]) - 1], essay)
    unsaid = set() if _A_VERDICT.search(essay[-200:]) else NO_CHOICE
    return Lesson(essay, space, {space.names[winner], *unsaid}, 0.03)


def reviews(clone: Clone, path: str) -> Iterator[Lesson]:
    """A judge's essays on two answers. The label is the pair of scores that opened each."""
    for row in clone.read(path):
        head, _, essay = row["text"].partition("\n")
        if re.fullmatch(r"[\d. ]+", head):
            first, second = row["score"]
            yield _judged(essay, "Assistant", 2 if first == second else int(first < second))


def peer_reviews(clone: Clone, path: str) -> Iterator[Lesson]:
    """Four judges' essays. The label is the number that ends each, which is kept, cut off or made a tag."""
    texts = {"1": "Assistant 1 is better", "2": "Assistant 2 is better", "3": "They are equivalent"}
    for row in clone.read(path):
        text, score = row["text"].strip(), str(row["score"])
        essay, _, last = text.rpartition("\n")
        if score not in texts:
            continue
        if last.strip() != score:
            if re.search(r"(?<!Assistant )\b[123]\b", last):
                yield Lesson(text, ActionSpace.of(texts), {score}, 0.05)
            elif _A_VERDICT.search(last):
                yield _judged(text, "Assistant", int(score) - 1)
        elif len(text) % 5:
            lesson = _judged(essay.strip(), "Assistant", int(score) - 1)
            name = lesson.space.names[int(score) - 1]
            tagged = lesson._replace(thought=f"{lesson.thought}\n\n[[{name}]]", allowed={name})
            yield tagged if len(text) % 5 == 1 else lesson
        else:
            yield Lesson(text, ActionSpace.of(texts), {score}, 0.02)


def reasons(clone: Clone, path: str) -> Iterator[Lesson]:
    """A judge's short reasons. The label is its own field."""
    for row in clone.read(path):
        winner, reason = {"1": 0, "2": 1, "tie": 2}.get(str(row["gpt_result"]).lower()), row["gpt_reason"]
        if winner is not None and isinstance(reason, str):
            yield _judged(reason, "Response", winner)


def yes_or_no(clone: Clone, path: str) -> Iterator[Lesson]:
    """Six models' reasoning. The label is the word that opens the reply, or that follows "answer is"."""
    space = ActionSpace.of(["yes", "no"])
    for row in clone.read(path):
        reply = (row.get("completion") or "").strip()
        said = {word.lower() for word in re.findall(r"(?i)(?:^|answer is )(yes|no)[,.]", reply)}
        if len(said) == 1:
            yield Lesson(reply, space, said, 0.01)
        elif not said and "answer" not in reply:
            yield Lesson(reply, space, NO_CHOICE, 0.05)


def algebra(clone: Clone, path: str) -> Iterator[Lesson]:
    """Workings that pass through the options' values. The label is the letter that follows "answer is"."""
    options = {row["id"]: row["options"] for row in clone.read("data/AQUA/test.jsonl")}
    for row in clone.read(path):
        reply, space = (
            row.get("completion") or "",
            ActionSpace.of({one[0]: one[2:] for one in options[row["id"]]}),
        )
        said = set(re.findall(r"answer is \(([a-eA-E])\)(?! or)", reply))
        if len(said) == 1:
            yield from _whole_and_cut(reply, space, said.pop().upper(), 0.02)


def poker(clone: Clone, path: str) -> Iterator[Lesson]:
    """Six models weigh up a hand. The label is the tool that each then called."""
    space = ActionSpace.of(["fold", "check", "call", "bet", "raise", "all_in"])
    for turn in (turn for row in clone.read(path) for turn in row["iterations"] if turn["tool_call"]):
        reply, name = turn["text_content"].strip(), turn["tool_call"]["name"].removesuffix("_to")
        if reply and name in space:
            is_said = name in re.split(r"[.\n]\s+(?=\S)", reply.lower())[-1]
            yield Lesson(reply, space, {name} if is_said else {name, *NO_CHOICE}, 0.0)


def kinship(clone: Clone, path: str) -> Iterator[Lesson]:
    """Chains of relatives, in which most names are passed through. The label is the last word."""
    rows = [(row.get("completion") or "", str(row["answer"])) for row in clone.read(path)]
    space = ActionSpace.of(sorted({name for reply, name in rows if reply.endswith(f"'s {name}.")}))
    for reply, name in rows:
        if reply.endswith(f"'s {name}."):
            yield Lesson(reply, space, {name}, 0.01)


def survival(clone: Clone, path: str) -> Iterator[Lesson]:
    """Plans that name several actions, in ordinary words. The label is the reply's own action field."""
    space = ActionSpace.of(["speak", "trade", "support", "whisper", "move", "idle"])
    for row in clone.read(path):
        if row.get("thought", "").isascii() and row.get("thought") and row["action_type"] in space:
            plan, name, random = row["thought"], row["action_type"], Random(row["thought"])
            yield Lesson(plan, space, {name}, 0.0)
            if random.random() < 0.5:
                ending = draw(book_of("acts"), "ending", random).replace("$c", name)
                yield Lesson(plan + random.choice([" ", "\n\n"]) + ending, space, {name})
