"""Stage 3, continued: an action that a clause only echoes, with some of the words that set it apart."""

from collections import defaultdict
from collections.abc import Iterator

from forensics.parsers.intent.prose.mention import Form, Mention
from forensics.parsers.intent.prose.vocabulary import Vocabulary
from forensics.parsers.intent.prose.words import BREAKS, Words, concepts

_ENDS = BREAKS | {";", "but", "so", "because", "since", "instead", "rather", "while", "if"}
_WIDEST = 16


def find_echoes(words: Words, vocabulary: Vocabulary, taken: set[int]) -> Iterator[Mention]:
    """`taken` holds the indices of the words in other mentions."""
    if not vocabulary.by_concept:
        return
    heard: dict[str, dict[str, int]] = defaultdict(dict)
    for index, meant in enumerate([*concepts(words.items), ""]):
        if words[index] in _ENDS or index in taken:
            if heard and (echo := _strongest(heard, vocabulary)):
                yield echo
            heard.clear()
        else:
            for action in vocabulary.by_concept.get(meant, ()):
                heard[action].setdefault(meant, index)


def _strongest(heard: dict[str, dict[str, int]], vocabulary: Vocabulary) -> Mention | None:
    action, *others = sorted(heard, key=lambda action: -len(heard[action]))
    found, wanted = heard[action], vocabulary.concepts[action]
    lead = len(found) - (len(heard[others[0]]) if others else 0)
    start, end = min(found.values()), max(found.values()) + 1
    lacks_a_number = any(one[0].isdigit() for one in wanted - found.keys())
    is_faint = len(found) == 1 and (len(wanted) > (2 if vocabulary.is_multiple_choice else 6))
    if (
        not lead
        or lacks_a_number
        or is_faint
        or end - start > _WIDEST
        or all(one[0].isdigit() for one in found)
    ):
        return None
    traits = (f"share {4 * len(found) // len(wanted)}", f"words {min(len(found), 4)}", f"lead {min(lead, 3)}")
    return Mention(start, end, Form.ECHO, action, tuple(others), traits=traits)
