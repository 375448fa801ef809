r"""Answer markers: `\boxed{}`, `[[A]]`, `####`, an answer tag, and `Answer:` in eight languages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from forensics.records import Span

LABELS = frozenset(
    """
    action answer decision choice tool function command move verdict selection label category class
    classification vote rating score grade pick conclusion recommendation act final winner stance
    accion respuesta puntuacion calificacion veredicto aktion antwort losung entscheidung bewertung urteil
    reponse choix azione risposta acao resposta gabarito pontuacao veredito
    """.split()  # noqa: SIM905
)
"""Words that head the field in which a reply gives its choice, as `fold` writes them."""

_LABEL = "|".join(sorted(LABELS))
_UNSPACED_LABEL = "答案|回答|解答|正解|答え|答|结论|結論|选择|選択|动作|行动|行動|정답|답변|답|선택|행동|결론"
_UNSPACED_LABEL += "|评分|得分|分数|評価|評点|判定|점수|평점"
_BEFORE = "my|the|our|final|correct|best|chosen|selected|next|la|a|die|mi|ma|meine|minha|richtige|bonne"
_AFTER = "final|finale|correcta|correta|correcte|taken|chosen|selected|name"
_UNSPACED_BEFORE = "最终|最終|正确|正確|我的|本题|故|所以|因此|최종"
_MARKER = re.compile(
    rf"""(?P<boxed>\\(?:boxed|fbox)\s?\{{)
    | \[\[(?P<brackets>[^\[\]\n]{{1,80}})\]\]
    | <\|?(?:{_LABEL}|final_answer|result)\|?>\s*+(?P<tag>[^<>]{{1,200}})(?=<)
    | (?:(?<!\S)\#\#\#\#|\[(?:result|answer)\])[ \t]*+(?P<hashes>[^\n]{{1,200}}+)
    | (?:(?<![a-z])(?:{_LABEL})(?:[ _](?:{_AFTER}))?|{_UNSPACED_LABEL})
      (?:[*_`"' \t]{{0,6}}[:=]|[】\]]:?)[\s*_`"']{{0,12}}+(?=(?P<label>[^\n"<]{{1,200}}+))
    """,
    re.VERBOSE | re.MULTILINE,
)
_OPENS_A_FIELD = re.compile(
    rf"""(?:\A|[\n.!?{{,>])[\s*_`"'\#>【\[-]*+(?:(?:{_BEFORE})[ \t_]++|(?:{_UNSPACED_BEFORE}),?[ \t]*+)*\Z"""
)
_OF_NO_ANSWER = re.compile(
    "act|tool|function|command|move|categ|class|conclusion|recommendation|accion|aktion"
)
_A_HEADING = re.compile(r".*(?:[a-z]{2,}\W+){3}|step|\d+\. |.*:")
_STATED = re.compile(
    r"""(?: \banswer(?:\ to\ [^.:\n]{1,40}?)?\ (?:is|would\ be|should\ be)\b
      | (?:respuesta|resposta|reponse|antwort)(?:\ \w+)?\ (?:es|e|est|ist|lautet)\b
      | 答案[是为] | 答えは | 정답은 )
    [:\s*]{0,12}+(?=((?:[^.\n]|\.\S){1,200}+))""",
    re.VERBOSE,
)
_A_KEY = re.compile(r'["_][\w ]+" ?:')
_BRACE = re.compile("[{}]")
_LONGEST_BOX = 400


class Marker(NamedTuple):
    kind: str
    value: Span
    firm: bool
    """False where other words lead up to a label, as in "Previous action:"."""


def find_markers(text: str, *, for_answers: bool = False) -> Iterator[Marker]:
    """`text` is folded. A free-form answer may be any text, so only a label that says so can mark one."""
    for found in _STATED.finditer(text) if for_answers else ():
        yield Marker("stated", found.span(1), True)
    for found in _MARKER.finditer(text):
        kind, start = found.lastgroup or "", found.start()
        if for_answers and kind == "label" and _OF_NO_ANSWER.match(text, start):
            continue
        if kind == "hashes" and "#" in found[0] and _A_HEADING.match(found[kind]):
            continue
        if kind != "boxed":
            firm = kind != "label" or bool(_OPENS_A_FIELD.search(text, max(0, start - 60), start))
            is_a_key = kind == "label" and firm and _A_KEY.match(text, max(0, start - 1))
            yield Marker("field" if is_a_key else kind, found.span(kind), firm)
            continue
        depth = 1
        for brace in _BRACE.finditer(text, found.end(), found.end() + _LONGEST_BOX):
            if not (depth := depth + (1 if brace[0] == "{" else -1)):
                yield Marker(kind, (found.end(), brace.start()), True)
                break
