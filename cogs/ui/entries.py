"""Journal lines in words: for the log, for a recap, and for picking one."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from cogs.ui.cards import MOST_OPTIONS
from cogs.ui.results import outcome
from engine.entities import EntityKind
from engine.journal.actions import CHECKS, DRAWING, Kind, Visibility
from engine.journal.edits import Delta, merged
from engine.journal.entity_text import describe_entity_change
from engine.journal.event_text import describe_event
from engine.journal.events import Whispered
from engine.journal.lines import Line
from engine.text import durations
from engine.text.names import Named, key, search
from engine.text.wording import clipped, count
from engine.views.rolls import opposed_outcome
from storage.queries.history_statements import TAGS

Searcher = Callable[[Sequence[str], int | None, int | None], Awaitable[list[Line]]]
"""Takes words, a tag, and the most entries that are wanted."""

EARLIER_STANDS = "worse, so the earlier roll stands"

_MOST_WORDS = 6
_CAUSES = {
    Kind.ATTACK: "attacked",
    Kind.EXCHANGE: "in an attack",
    Kind.DAMAGE: "damaged",
    Kind.HEAL: "healed",
    Kind.IMPORT: "imported",
    Kind.SPEND: "spent points",
    Kind.SKILL: "own skill",
    Kind.SET: "set by a GM",
    Kind.AWARD: "awarded",
    Kind.DOWNTIME: "downtime",
    Kind.CRITICAL: "gained by a critical",
    Kind.CHECK: "from a roll",
    Kind.ACTION: "from an action",
    Kind.FOLLOW_UP: "after a roll",
    Kind.GIFT: "a gift",
    Kind.HANDOVER: "handed over",
    Kind.UNDO: "undo",
    Kind.REDO: "redo",
    Kind.REPEAT: "a repeat",
}


def lead(line: Line) -> str:
    """Return the name that a line of the log starts with."""
    return describe_event(line)[0] if line.event else line.name


def summary(line: Line) -> list[str]:
    """Return the phrases that say what happened in a log line, to follow the name that it starts with."""
    if line.event:
        parts = [*describe_event(line)[1:], "undone" if line.undone else ""]
    elif line.delta:
        time = durations.describe(line.amount or 0) if line.kind is Kind.DOWNTIME else ""
        kind = line.entity.kind if line.entity else EntityKind.CHARACTER
        phrases = describe_entity_change(kind, line.delta, line.name, line.names, line.kind is Kind.UNDO)
        parts = [_cause(line), time, ", ".join(phrases), "undone" if line.undone else ""]
    else:
        assert line.roll is not None
        how = "opposed" if line.roll.opposed else str(line.roll.difficulty or "")
        result = outcome(line.roll) or ("blind" if line.is_secret and line.visibility is Visibility.BLIND else "")
        result = EARLIER_STANDS if line.roll.discarded else result
        what = line.roll.title or "A new set of attributes"
        parts = [what, how, line.roll.follow_up, result, _CAUSES[line.kind] if line.kind is Kind.REPEAT else ""]
        if line.undone and line.kind is Kind.FOLLOW_UP:  # any other roll stands, whatever happens to its changes
            parts.append("undone")
    return [part for part in (*parts, line.note and f"“{line.note}”") if part]


def _cause(line: Line) -> str:
    """Return a phrase for what caused a logged change, such as "healed" or "attacked by Ren", or "" for none."""
    if line.entity and line.entity.kind is EntityKind.ATTACK:  # its name says that it is one
        return ""
    if line.is_attackers:
        return f"attacking {line.source}"
    if line.source:
        return f"attacked by {line.source}" if line.kind is Kind.EXCHANGE else f"from {line.source}"
    return "taken back" if line.kind is Kind.AWARD and (line.amount or 0) < 0 else _CAUSES.get(line.kind, "")


@dataclass(frozen=True, kw_only=True)
class Entry(Named):
    """An item of the log that a user can pick: one action, or all the answers to one request for a check."""

    lines: tuple[Line, ...]  # oldest first
    text: str
    is_ask: bool = False

    @property
    def id(self) -> int:
        """The id of the action or, if this entry is a whole request for a check, of the request."""
        first = self.lines[0]
        return (first.ask_id or 0) if self.is_ask else first.action_id

    @property
    def is_one_answer(self) -> bool:
        """Whether it is one answer to an ask, which also has an entry for all of its answers."""
        return bool(self.lines[0].ask_id and self.lines[0].roll and not self.is_ask)

    @property
    def value(self) -> str:
        """The text that a menu or a suggestion sends when this entry is picked."""
        return f"ask:{self.id}" if self.is_ask else str(self.id)


def entries(lines: Sequence[Line], words: Sequence[str] = ()) -> list[Entry]:
    """Group lines, newest first, into entries to pick from. A tag keeps two that read alike apart.

    An entry of several lines is worded as the first that holds the words, or else as its first.
    """
    groups: dict[tuple[bool, int], list[Line]] = {}
    for line in lines:
        if line.is_change_to_a_random_table:
            continue
        if line.ask_id and line.roll:
            groups.setdefault((True, line.ask_id), []).insert(0, line)
        groups.setdefault((False, line.action_id), []).insert(0, line)
    found = []
    for (is_ask, _), group in groups.items():
        # What an action did to characters says more than what it did to an attack or a fight.
        first, *others = _one_for_each_character(group) or group
        has_parts = len(group) > 1 and first.kind is not Kind.TABLE  # an import restates what its own log holds
        shown = _first_holding(words, [first, *others, *group]) if words and has_parts else first
        alike = [line for line in (first, *others) if line.is_attackers == shown.is_attackers]
        subject, parts = _and_more(shown.name, len(alike) - 1), summary(shown)
        if first.character_id and not shown.character_id:  # the words are in a change to the party or to a fight
            subject, parts = _and_more(first.name, len(others)), [*summary(first), shown.name, *parts]
        if is_ask:
            subject, parts = f"A blind ask, {count(len(others) + 1, 'answer')}", [parts[0], first.note]
        elif len(sides := [line.roll for line in group if line.roll and line.roll.opposed]) > 2 and shown.roll:
            parts = [opposed_outcome(sides) if part == outcome(shown.roll) else part for part in parts]
        elif others and shown.roll and not shown.roll.opposed:
            parts = [_outcome_of_group(group) if part == outcome(shown.roll) else part for part in parts]
        elif first.kind is Kind.WHISPER:
            recipients = [line for line in others if isinstance(line.event, Whispered)]
            subject, parts = _and_more(lead(first), len(recipients)), summary(first) or ["a secret"]
        elif first.kind is Kind.HANDOVER:  # its lines are of the original and of the copy that replaces it
            subject, parts = first.name, [_CAUSES[first.kind], "now an NPC" if first.is_npc else "now a player’s"]
        elif first.kind is Kind.GIVE:
            parts = [_CAUSES[Kind.HANDOVER], *parts]
        elif first.kind is Kind.TABLE:
            subject, parts = "A table import", [subject if first.character_id else ""]
        elif first.kind in (*DRAWING, Kind.SESSION):
            subject = lead(first)
        text = f"{subject}: {', '.join(filter(None, parts))}".removesuffix(": ").replace(" ·", ",")
        name = f"{clipped(text, 88)} #{'a' if is_ask else ''}{first.action_id % TAGS}"
        found.append(Entry(name, lines=(first, *others), text=text, is_ask=is_ask))
    return found


def _outcome_of_group(lines: Sequence[Line]) -> str:
    """Return how several characters' rolls went: the outcome that they share, or how many passed, or else ""."""
    rolls = [line.roll for line in lines if line.roll]
    if len(set(map(outcome, rolls))) == 1:
        return outcome(rolls[0])
    judged = [roll.success for roll in rolls if roll.success is not None]
    return f"{sum(judged)} of {len(judged)} passed" if judged else ""


def _and_more(name: str, more: int) -> str:
    """Return a name followed by "and 2 others" or the like, or alone if `more` is 0."""
    if more == 1:
        return f"{name} and another"  # "Ghoul 2 and 1 other" would read as two ghouls' numbers
    return f"{name} and {more} others" if more else name


def _first_holding(words: Sequence[str], lines: Sequence[Line]) -> Line:
    """Return the first log line whose text contains all the words, or else the first line."""
    return next((line for line in lines if _contains_all_words(" ".join([line.name, *summary(line)]), words)), lines[0])


def with_net_changes(lines: Sequence[Line]) -> list[Line]:
    """Return log lines, newest first, with each follow-up's changes to one holder as one, and none that cancel out."""
    by_holder: dict[object, Line] = {}
    for line in lines:
        is_mergeable = line.kind is Kind.FOLLOW_UP and line.is_change_to_a_holder
        later = by_holder.setdefault((line.action_id, line.entity) if is_mergeable else line.id, line)
        if later is not line and later.delta and line.delta:
            by_holder[line.action_id, line.entity] = replace(later, delta=merged([line.delta, later.delta]))
    return [line for line in by_holder.values() if not (line.kind is Kind.FOLLOW_UP and line.delta == Delta())]


def _one_for_each_character(lines: Sequence[Line]) -> list[Line]:
    """Return the lines that are about characters, with a check's changes to each, or to the party, as one."""
    about_characters = [line for line in lines if line.character_id]
    if lines[0].kind not in (*CHECKS, Kind.FOLLOW_UP, Kind.REVEAL, Kind.GIVE):
        return sorted(about_characters, key=lambda line: line.is_attackers)  # an attack's targets come first
    first_lines: dict[tuple[int, int | None], Line] = {}
    for line in about_characters or [line for line in lines if line.is_change_to_a_holder]:
        first = first_lines.setdefault((line.action_id, line.character_id), line)
        if first is not line and first.delta and line.delta:
            first_lines[line.action_id, line.character_id] = replace(first, delta=merged([first.delta, line.delta]))
    return list(first_lines.values())


async def find_entries(typed: str, searcher: Searcher) -> tuple[list[Entry], bool]:
    """Return the entries that match the text, however old, and whether the one found is surely the one meant."""
    if tag := re.search(r"#(a?)([0-9]{1,4})$", typed.strip()):
        listed = entries(await searcher((), int(tag[2]), None))
        tagged = [entry for entry in listed if entry.name.endswith(f"#{tag[1]}{int(tag[2])}")]
        found = [entry for entry in tagged if key(entry.name) == key(typed)] or tagged
        return found, len(found) == 1
    words = re.findall(r"\w+", typed.casefold())
    recent = entries(await searcher((), None, None if typed else MOST_OPTIONS), words)
    older = entries(await searcher(words[:_MOST_WORDS], None, None), words) if words else []
    distinct = {entry.value: entry for entry in recent + older}
    found = [entry for entry in distinct.values() if _contains_all_words(_searchable_text(entry), words)]
    whole = [entry for entry in found if not entry.is_one_answer] or found
    if len(whole) == 1 and words and set(words) <= set(re.findall(r"\w+", _searchable_text(whole[0]))):
        return whole, True
    return found or search(typed[:100], recent), False


def _searchable_text(entry: Entry) -> str:
    return " ".join([entry.text, entry.lines[0].kind, *(line.name for line in entry.lines)]).casefold()


def _contains_all_words(text: str, words: Sequence[str]) -> bool:
    return all(word in text.casefold() for word in words)


def picked_id(typed: str) -> int | None:
    """Return the id in a suggestion's value, or None if a client has sent its label instead."""
    found = re.fullmatch(r"ask:([0-9]{1,18})|(?:ask:)?([0-9]{7,19})", typed)
    return int(found[1] or found[2]) if found and int(found[1] or found[2]) < 2**63 else None
