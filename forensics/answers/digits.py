"""A run of digits and separators as a value. Whether "1,234" is thousands depends on the text round it."""

import re
from decimal import Context, Decimal
from fractions import Fraction

SEPARATOR = r"(?:,\\!|\{,\}|\\,|[.,'’\u00a0\u202f\u2009])"
RUN = rf"(?:\d++(?:{SEPARATOR}\d++)*+|(?<![\w.)])\.\d++)"
_LONGEST = 80
_PLAIN = {",\\!": ",", "{,}": ",", ",": ",", ".": "."}
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>\D)\d{3}(?:(?P=mark)\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_POINT = re.compile(
    r"(?<![\d.,])\d++(?:,\d{3})*+\.(?:\d\d?|\d{4,})(?![.,]?\d)|\d,\d{3},\d{3}|(?<![\d.,])0\.\d"
)
_COMMA = re.compile(
    r"(?<![\d.,(\[{])\d++(?:\.\d{3})*+(?:,|\{,\})(?:\d\d?|\d{4,})(?![.,]?[\d)\]}])|(?<![\d.,(])0,\d"
)
_COMMA_LANGUAGE = re.compile(
    r"""\b(?:der|das|und|ist|sind|antwort|lautet|insgesamt|beträgt|el|los|las|es|respuesta|por|que|le|les|est|sont
    |donc|réponse|resposta|portanto|é|são|uma|risposta|quindi|è|het|antwoord|ответ|это|odpowiedź)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ENGLISH = re.compile(r"\b(?:the|is|are|of|and|answer|to)\b", re.IGNORECASE)


def uses_decimal_commas(text: str) -> bool:
    """By the text's other numbers or, where they do not say, by its language."""
    points, commas = (len(pattern.findall(text)) for pattern in (_POINT, _COMMA))
    if points or commas:
        return commas > points
    return len(_COMMA_LANGUAGE.findall(text)) > len(_ENGLISH.findall(text))


def readings(run: str, decimal_commas: bool) -> list[Fraction]:
    """The value, and then any other that is fair. There is none for a date, a version or a list."""
    run = re.sub(SEPARATOR, lambda mark: _PLAIN.get(mark[0], " "), run)
    if len(run) > _LONGEST:
        return []
    if _AMBIGUOUS.fullmatch(run):
        thousands = Fraction(int(run[:-4] + run[-3:]))
        if not decimal_commas:
            return [thousands if "," in run else thousands / 1000]
        # Models often keep to English habits in other languages, and nobody writes a decimal as 70,000.
        is_thousands = "." in run or run.endswith("00")
        return [thousands, thousands / 1000] if is_thousands else [thousands / 1000]
    if run.isdecimal() or _GROUPED.fullmatch(run):
        return [Fraction(int(re.sub(r"\D", "", run)))]
    whole, mark, part = re.split(r"(\D)(?=\d+$)", run)
    if mark == " " or mark in whole or not (whole.isdecimal() or _GROUPED.fullmatch(whole) or not whole):
        return []
    return [Fraction(int(re.sub(r"\D", "", whole + part)), 10 ** len(part))]


def written(value: Fraction) -> str:
    """As a plain decimal, or as a fraction where the decimal would never end."""
    decimal = Context(prec=500).divide(Decimal(value.numerator), Decimal(value.denominator))
    return format(decimal, "f") if decimal == value else str(value)
