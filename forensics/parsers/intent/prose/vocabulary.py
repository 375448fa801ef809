"""The words of an action space, indexed for the other stages."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

from forensics.parsers.folding import fold
from forensics.parsers.intent.prose import lexicon
from forensics.parsers.intent.prose.words import Words, concept, concepts, stem
from forensics.records import Action, Space

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")
_CLAUSE = re.compile(r"[,;:(.]\s|\s(?:or|and|when|if|so that)\s")
_PARAMETERS = re.compile(r"(?<=\w)(?:\([\w, ]*\)|(?: <[\w ]+>)+)$")
_PLACE = re.compile(r" (?:to|into|towards?) (?:the|an?) (?:\w+ )?(\w+)(?:$|[,.;])")
_HANDLE = re.compile(r"(\w+ \(?[A-Za-z\d]\)?)(?:'s \w+)? (?:is (?:the )?(?:better|best|preferred)|wins)\b")
_COMPARISON = re.compile(r"\w ?[<=>]+ ?\w")
_MOVING = frozenset(map(concept, lexicon.MOVING_VERBS))
_SPELT = {str(number): word for number, word in enumerate(lexicon.CARDINALS, 1)}
_LONGEST_WORDING = 120


@dataclass(frozen=True)
class Meaning:
    """The concepts in one action's name, description and aliases."""

    action: str
    name_parts: tuple[str, ...]
    name: frozenset[str]
    verbs: frozenset[str]
    """The concept that opens each phrase."""
    own_verbs: frozenset[str]
    """The same words as stems, to tell them from their synonyms."""
    telling_verbs: frozenset[str]
    """Stems that mean the action with no object: a one-word name, or its description's own verb."""
    phrases: tuple[tuple[str, frozenset[str]], ...]
    """Each phrase as its verb and its objects."""
    objects: frozenset[str]
    destination: str | None
    """The place in a description such as "drop tasks to the backlog"."""
    sizes: frozenset[str]
    """The numbers in the name, which a paraphrase has to give."""


class Vocabulary:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.by_folded_name = {fold(name): name for name in space.names}
        self.symbols = {name for name in space.names if _is_symbol(name)}
        """Names that are a letter or a number."""
        self.is_multiple_choice = len(self.symbols) == len(space.names)
        self.has_numeric_names = any(name.strip("+-").isdigit() for name in self.symbols)
        self.names: dict[str, list[str]] = defaultdict(list)
        """Actions by their name, squashed."""
        self.wordings: dict[str, list[str]] = defaultdict(list)
        """Actions by their description and aliases, squashed."""
        for action in space.actions:
            self.names[squash(_bare(action.name))].append(action.name)
            if action.name in _SPELT:
                self.names[_SPELT[action.name]].append(action.name)
            for wording in {squash(text) for text in (action.description, *action.aliases)}:
                is_a_name = wording.strip("()") in self.by_folded_name  # A letter wins over another's text.
                if 0 < len(wording) <= _LONGEST_WORDING and not is_a_name:
                    self.wordings[wording].append(action.name)
        handles = {
            one.name: squash(found[1]) for one in space.actions if (found := _HANDLE.match(one.description))
        }
        self.handles = set(handles.values())
        """What the descriptions speak well of, as "Assistant A" in "Assistant A is better"."""
        for name, handle in handles.items():
            self.wordings[handle].append(name)
        self.loose: set[str] = set()
        """Wordings that are ours, and not the space's."""
        if all(map(self.called, lexicon.STANCES)):
            for side, others in lexicon.STANCES.items():
                for key in {squash(other) for other in others} - self.names.keys() - self.wordings.keys():
                    self.wordings[key].append(self.called(side) or "")
                    self.loose.add(key)
        self.opposites = {
            own: opposite
            for key in (*self.names, *self.wordings)
            for denial in lexicon.DENIALS
            if (own := self.called(key)) and (opposite := self.called(denial + key))
        }
        """As "disagree" is of "agree", and "not guilty" of "guilty"."""
        self.prefixes = {key[:end] for key in (*self.names, *self.wordings) for end in range(1, len(key) + 1)}
        self.meanings = [_meaning(action) for action in space.actions if self._is_a_word(action.name)]
        self.by_verb: dict[str, list[Meaning]] = defaultdict(list)
        for meaning in self.meanings:
            # A place can be a verb too: "backlog the rest".
            for verb in meaning.verbs | ({meaning.destination, *_MOVING} if meaning.destination else set()):
                self.by_verb[verb].append(meaning)

        said = {
            one.name: {found for found in concepts(parts(self._text_of(one))) if found[1:] or found.isdigit()}
            for one in space.actions
        }
        common = set.intersection(*said.values()) if len(said) > 1 else set()
        self.concepts = {name: found - common for name, found in said.items()}
        """Those in each action's name and description, but for the ones that all have."""
        self.by_concept: dict[str, list[str]] = defaultdict(list)
        for name, meant in self.concepts.items():
            for one in meant:
                self.by_concept[one].append(name)

    def called(self, key: str) -> str | None:
        """The one action with this squashed name or description."""
        found = self.names.get(key) or self.wordings.get(key, [])
        return found[0] if len(found) == 1 else None

    def _text_of(self, action: Action) -> str:
        return f"{_bare(action.name) if self._is_a_word(action.name) else ''} {action.description}"

    def _is_a_word(self, name: str) -> bool:
        """False of "B", and of a verdict such as "A>B"."""
        return name not in self.symbols and not _COMPARISON.fullmatch(name)

    @cached_property
    def literal_names(self) -> re.Pattern[str]:
        names = sorted(self.by_folded_name, key=len, reverse=True)
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")


vocabulary_of = lru_cache(maxsize=256)(Vocabulary)


def squash(text: str) -> str:
    """Text without its case and separators, so that all spellings of a name are one."""
    return "".join(Words(text, fold(text).rstrip(". \n")).items).replace("_", "")


def parts(name: str) -> list[str]:
    """The words in a name or phrase: "readFile_2" has three."""
    text = fold(_CAMEL_HUMP.sub(" ", name)).replace("_", " ")
    return Words(text, text).items


def _bare(name: str) -> str:
    """A name without its parameters: "move(x, y)" and "move <place>" are both "move"."""
    return _PARAMETERS.sub("", name)


def _is_symbol(name: str) -> bool:
    bare = name.strip("().+- ")
    return bare.isdigit() or (len(bare) == 1 and bare.isascii() and bare.isalpha())


def _meaning(action: Action) -> Meaning:
    name_parts = parts(_bare(action.name))
    name = frozenset(filter(None, concepts(name_parts)))
    verbs, own_verbs, phrases = set(), set(), []
    for words in (name_parts, *map(parts, (*_CLAUSE.split(action.description), *action.aliases))):
        found = concepts(words)
        content = [index for index, meaning in enumerate(found) if meaning]
        # What opens with a function word ("at a cost in ...") qualifies the action rather than stating it.
        if content and (words is name_parts or words[0] not in lexicon.FUNCTION_WORDS):
            verbs.add(found[content[0]])
            own_verbs.add(stem(words[content[0]]))
            phrases.append((found[content[0]], frozenset(found[index] for index in content[1:])))
            if (
                found[content[0]] == concept("keep")
                and len(content) > 3
                and words[content[1]].endswith("ing")
            ):
                verbs.add(found[content[1]])  # To keep doing a thing is to do it.
    objects = frozenset().union(*(rest for _, rest in phrases))
    sizes = frozenset(one for one in objects if one.rstrip("%") in name and one[0].isdigit())
    telling = name_parts[:1] if len(name_parts) == 1 else []
    telling += [
        word for word in parts(action.description)[:1] if word not in lexicon.LIGHT_VERBS and not sizes
    ]
    return Meaning(
        action=action.name,
        name_parts=tuple(name_parts),
        name=name,
        verbs=frozenset(verbs),
        own_verbs=frozenset(own_verbs),
        telling_verbs=frozenset(map(stem, telling)),
        phrases=tuple(phrases),
        objects=objects,
        destination=concept(place[1]) if (place := _PLACE.search(action.description.lower())) else None,
        sizes=sizes,
    )
