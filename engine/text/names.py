"""Finding what someone means by a name."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NewType, TypeVar

from rapidfuzz.distance import OSA, JaroWinkler

from engine import limits
from engine.errors import Refusal, Unclear
from engine.text.wording import quoted

_IGNORED = re.compile(r"[\s_'`´‘’ʼ\-‐-―−\u0300-\u036f\u200b-\u200d\ufe0f]")
_WORD = re.compile(r"\w+")
_QUOTED = re.compile(r'["“]((?:(?!["”] ?[,，、;；]).)+)["”]')  # not `"Wolf", "Bear"`, which is two
_CLOSE = 0.8
_MOST_OFFERED, _MOST_WORDS = 5, 30

PublicName = NewType("PublicName", str)
"""A character's name as the channel knows it, which for an NPC may not be its real one."""


@dataclass(frozen=True)
class Named:
    """Something that can be picked by its name or an alias. `about` is shown beside the name."""

    name: str
    about: str = ""
    aliases: tuple[str, ...] = ()

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The name and the aliases, normalised for comparing."""
        return key(self.name), *map(key, self.aliases)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The first words of the description, normalised for searching."""
        return tuple(map(key, _WORD.findall(self.about)[:_MOST_WORDS]))

    @property
    def value(self) -> str:
        """The text that picks this and nothing else."""
        return self.name


N = TypeVar("N", bound=Named)


def key(name: str) -> str:
    """Return a name as it is compared: without case, spaces, hyphens, underscores, accents or apostrophes."""
    # Normalising a run of marks takes time by its square, and no name is this long.
    return _key(name) if len(name) <= limits.NOTE_LENGTH else name


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    """Return a name without case, accents, spaces, hyphens, underscores or apostrophes, using a cache."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", name.casefold()).casefold())


def unquoted(text: str) -> str:
    """Return the name inside a pair of quotes, which mark it as new and meant as written, or else an empty string."""
    found = _QUOTED.fullmatch(text)
    return found[1].strip() if found else ""


def exact(typed: str, options: Iterable[N]) -> N | None:
    """Return the first option whose whole name or alias this is."""
    wanted = key(typed)
    return next((option for option in options if wanted in option.keys), None)


def matches(typed: str, options: Sequence[N]) -> list[N]:
    """Return the options with exactly this name, or else those whose name starts with it."""
    wanted = key(typed)
    if not wanted:
        return []
    same = [option for option in options if wanted in option.keys]
    return same or [option for option in options if any(name.startswith(wanted) for name in option.keys)]


def pick(
    typed: str, options: Sequence[N], what: str, hint: str = "Clear it, and pick one from the list.", option: str = ""
) -> N:
    """Return the one option that a name or its start means. Otherwise ask, or refuse if none comes close.

    Args:
        typed: The name.
        options: What it may mean.
        what: A noun for the options, such as "skill".
        hint: A sentence to end a refusal with.
        option: The command's option that the answer to a question goes into.
    """
    found = matches(typed, options)
    if len(found) == 1:
        return found[0]
    shown = quoted(typed)
    if found:
        raise Unclear(f"{shown} fits more than one {what}. Which do you mean?", _offer(found[:10]), option)
    if close := search(typed, options)[:_MOST_OFFERED]:
        which = "this" if len(close) == 1 else "one of these"
        raise Unclear(f"I found no {what} called {shown}. Did you mean {which}?", _offer(close), option)
    raise Refusal(f"I found no {what} called {shown}. {hint}")


def search(typed: str, options: Sequence[N]) -> list[N]:
    """Return the options that come close, best first. For no text, return them all."""
    if not key(typed):
        return list(options)
    scored = sorted(((closeness(typed, option), option) for option in options), key=lambda pair: -pair[0])
    return [option for score, option in scored if score >= _CLOSE]


def did_you_mean(typed: str, options: Sequence[Named]) -> str:
    """Return a sentence to add to a refusal, if any name comes close."""
    near = search(typed, [Named(option.name, aliases=option.aliases) for option in options])
    if not near and len(wanted := key(typed)) > 2:  # one wrong letter in a short name scores too low above
        near = [option for option in options if any(OSA.distance(wanted, name) == 1 for name in option.keys)]
    return f" Did you mean {near[0].name}?" if near else ""


def closeness(typed: str, option: Named) -> float:
    """Score a match: best for the whole name, then its start, any part, a word of its description, and likeness."""
    wanted, names = key(typed), option.keys
    if wanted in names:
        return 5
    if any(name.startswith(wanted) for name in names):
        return 4
    if any(wanted in name for name in names):
        return 3
    words = [key(word) for word in _WORD.findall(typed)]
    if len(wanted) > 2 and words and all(_is_among(word, option.words) for word in words):
        return 2
    return max(JaroWinkler.similarity(wanted, name) for name in names)


def _is_among(word: str, known_words: Iterable[str]) -> bool:
    """Return whether a word starts one of these, or is a verb such as hide of which one is the -ing form."""
    return any(known.startswith(word) or known == f"{word.removesuffix('e')}ing" for known in known_words)


def typo_of(typed: str, options: Iterable[N]) -> N | None:
    """Return the option that this is probably a typo of. Short words differ by one letter too often to tell."""
    wanted = key(typed)

    def is_typo(name: str) -> bool:
        if wanted in (f"{name}ing", f"{name}{name[-1]}ing", f"{name[:-1]}ing"):
            return True
        if min(len(name), len(wanted)) < 4:
            return wanted == name + "s" or sorted(wanted) == sorted(name)
        return OSA.distance(wanted, name) <= (1 if len(name) < 8 else 2)

    return next((option for option in options if any(map(is_typo, option.keys))), None)


def _offer(options: Iterable[Named]) -> dict[str, str]:
    """Return a question's choices: each option's name, mapped to the text that picks it."""
    return {option.name: option.value for option in options}
