"""Checking that an action or an entity from a table file is one that the log, a card and an undo can all take.

Each is put into words once here, so that none can fail to be later.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from engine import limits
from engine.characters import creation
from engine.characters.drafts import SavedDraft
from engine.characters.ids import SHORT_IDS, Renumbering
from engine.checks.asks import Ask
from engine.checks.gm_rolls import GmRoll
from engine.checks.groups import GroupCheck
from engine.combat.attack import Attack
from engine.combat.encounter import Encounter
from engine.dice import display
from engine.dice.operations import MOST_DICE, MOST_SIDES
from engine.dice.reading import MOST_ROLLS, read_back
from engine.dice.rolls import Redaction, Roll, Throw
from engine.draws.entities import StoredRows
from engine.entities import OF_RANDOM_TABLES, Entity, EntityKind
from engine.errors import Refusal
from engine.files import parts_file
from engine.files.deltas import imported_delta, require
from engine.files.records import ActionRecord, LineRecord
from engine.games import Games, is_id
from engine.journal.actions import CHECKS, REVEALABLE, REVERSALS, ChangeMode, Kind
from engine.journal.events import (
    Amended,
    Drew,
    Imported,
    Marked,
    Noted,
    Prepared,
    RestsOn,
    Revealed,
    Reversed,
    Shuffled,
    Whispered,
)
from engine.journal.lines import ABOUT_AN_ACTION
from engine.play.waiting import Waiting
from engine.random_tables.ranges import totals_of
from engine.random_tables.rows import Rows, read_row
from engine.rules.sheets import Draft

_LONGEST_NOTATION = 1000
_MOST_TERMS = 100

_ONLY_EVENT = {Kind.NOTE: Noted, Kind.SESSION: Marked}
"""Actions that hold nothing but this event."""

_DRAWING_EVENTS = {Kind.DRAW: Drew, Kind.SHUFFLE: Shuffled, Kind.RANDOM_TABLE: Prepared}

_LINKING_KINDS: dict[type, tuple[Kind, ...]] = {
    Revealed: (Kind.REVEAL, Kind.WHISPER),
    Amended: (Kind.FOLLOW_UP,),
    RestsOn: (Kind.FOLLOW_UP,),
    Reversed: REVERSALS,
    Imported: (Kind.TABLE,),
}
"""The events that are about another action, each with the kinds of action that can hold it."""


@contextmanager
def _refusing(path: str, expected: str) -> Iterator[None]:
    """Turn an error from bad data in the block into a refusal that says the entry could not have been recorded."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError, Refusal):
        raise Refusal(f"{path} is not {expected} that I could have recorded.") from None


def validate_action(action: ActionRecord, games: Games, ids: Renumbering, table_id: int, path: str) -> list[LineRecord]:
    """Return an action's lines as this table may store them, with new ids in their deltas. Refuses a forged one."""
    with _refusing(path, "a roll or a change"):
        lines = [_validate_line(line, action.kind, games, ids, table_id) for line in action.lines]
        told = [line for line in lines if line.mode is None]
        rolls = [line.roll for line in lines if line.roll]
        for roll in rolls:
            _require_thrown(roll)
        if action.kind in _ONLY_EVENT:
            require(told and all(isinstance(line.event, _ONLY_EVENT[action.kind]) for line in told))
        elif action.kind in _DRAWING_EVENTS:  # its event is missing if whoever drew has been forgotten
            require(all(isinstance(line.event, _DRAWING_EVENTS[action.kind]) for line in told if not line.delta))
            require(all(line.entity in OF_RANDOM_TABLES for line in told if line.delta))
        elif action.kind is Kind.WHISPER:
            require(all(isinstance(line.event, Whispered | Revealed) for line in lines))
        elif action.kind in (*REVEALABLE, Kind.FOLLOW_UP):
            require(lines[0].roll)
            require(all((roll.game is None) == (action.kind in (Kind.DICE, Kind.REPEAT)) for roll in rolls))
            require(action.kind in (*CHECKS, Kind.FOLLOW_UP) or len(rolls) <= MOST_ROLLS)
            for roll in rolls:
                _require_describable(roll, games)
        elif action.kind is Kind.DECLARE and any(line.delta for line in told):
            require(any(line.entity is EntityKind.ATTACK for line in lines))
        return lines


def _validate_line(line: LineRecord, kind: Kind, games: Games, ids: Renumbering, table_id: int) -> LineRecord:
    """Return an imported journal line with new ids, or raise an error if its parts don't fit together."""
    require([line.roll, line.delta, line.event].count(None) == 2)
    require(line.mode is None or (line.delta and line.mode is not ChangeMode.DIRECT))
    if type(line.event) in _LINKING_KINDS or line.entity == ABOUT_AN_ACTION:
        require(line.entity == ABOUT_AN_ACTION and kind in _LINKING_KINDS[type(line.event)] and line.entity_id)
        return line.but(entity_id=ids.row(line.entity_id or 0))
    if line.delta is None:
        require(line.entity is None and line.entity_id is None)
        return line
    if line.entity is None:
        return line.but(delta=imported_delta(line.delta, EntityKind.CHARACTER, games, ids), entity_id=None)
    entity_kind = EntityKind(line.entity)
    require(entity_kind is not EntityKind.CHARACTER and line.character_id is None)
    is_one_for_each_table = entity_kind in (EntityKind.PARTY, EntityKind.TABLE)
    entity_id = table_id if is_one_for_each_table else ids.row(line.entity_id or 0)
    return line.but(delta=imported_delta(line.delta, entity_kind, games, ids), entity_id=entity_id)


def _require_thrown(roll: Roll) -> None:
    """Raise ValueError if an imported roll is too large, or has dice or a chance that could not be real."""
    require(len(roll.what) <= _LONGEST_NOTATION and 0 <= (roll.chance or 0) <= 1)
    require(max(len(roll.terms) + len(roll.modifiers), len(roll.throws), len(roll.steps)) <= _MOST_TERMS)
    require(sum(len(throw.faces) for throw in roll.throws) <= 3 * MOST_DICE)  # with those that were rolled again
    for throw in roll.throws:
        _require_real_dice(throw)


def _require_real_dice(throw: Throw) -> None:
    """Raise ValueError unless every face of an imported throw is one that its dice could show."""
    require(1 <= min(throw.faces) <= max(throw.faces) <= throw.sides <= MOST_SIDES)
    require(len(throw.dropped) <= len(throw.faces) and all(0 <= index < len(throw.faces) for index in throw.dropped))


def _require_describable(roll: Roll, games: Games) -> None:
    """Raise an error unless an imported roll can be put into words, both for a GM and for players."""
    require(not roll.game or is_id(roll.game))
    if not roll.game:
        _require_notation(roll.what, tuple(roll.terms.items()))
    versions = [roll] if roll.veil is Redaction.NOTHING else [roll, roll.in_public()]
    for version in versions:
        if version.game:
            games[version.game].checks.describe_roll(version)
        else:
            display.describe_roll(version, 1)


@lru_cache(maxsize=100)
def _require_notation(what: str, terms: tuple[tuple[str, int], ...]) -> None:
    """Raise an error unless an imported roll's dice notation parses, is short enough and can be described."""
    roll = Roll(what=what, terms=dict(terms))
    require(len(str(read_back(roll))) <= _LONGEST_NOTATION)
    display.in_words(roll)


def validate_entity(entity: Entity, games: Games, path: str) -> None:
    """Refuse an entity that has the right types, but that no play could have led to."""
    with _refusing(path, "something"):
        require(entity.owner_id is None or 0 < entity.owner_id < 2**63)
        if isinstance(entity, Waiting):
            require(all(0 < channel_id < 2**63 for channel_id in entity.seen_in))
            require(len(entity.seen_in) <= limits.CHANNELS_SEEN_IN)
        match entity:
            case Encounter():
                _require_fight(entity)
            case Attack():
                _require_attack(entity, games)
            case Ask():
                _require_request(entity.check, games)
            case GmRoll():
                _require_saved_roll(entity, games)
            case StoredRows():
                _require_valid_random_table_rows(entity.rows)
            case SavedDraft() if entity.is_live:
                _require_draft(entity.draft, games)


def _require_valid_random_table_rows(rows: Rows) -> None:
    for text in rows.checked().texts:
        read_row(text)
    if rows.roll:
        require(len(rows.highs) == len(rows.texts) and list(rows.highs) == sorted(set(rows.highs)))
        require(rows.highs[-1] == totals_of(rows.roll)[1][-1])


def _require_fight(encounter: Encounter) -> None:
    """Raise ValueError if an imported fight's ids, size or counts are out of range."""
    require(encounter.id < SHORT_IDS and 0 < encounter.channel_id < 2**63)
    require(len(encounter.fighters) <= limits.FIGHTERS_IN_ALL)
    numbers = [encounter.revision, encounter.turn.round, *encounter.past_turns]
    require(all(0 <= number <= limits.LARGEST_COUNT for number in numbers))


def _require_attack(attack: Attack, games: Games) -> None:
    """Refuse an imported attack whose numbers are out of range, or whose steps can't be shown."""
    require(is_id(attack.game) and 1 <= len(attack.blows) <= limits.BLOWS)
    for blow in attack.blows:
        require(abs(blow.strike.weapon.damage) <= limits.LARGEST_NUMBER and len(blow.strike.modifiers) <= _MOST_TERMS)
        require(all(abs(modifier.amount) <= limits.LARGEST_NUMBER for modifier in blow.strike.modifiers))
    fights = games[attack.game].fights
    for result in (*attack.results.values(), *attack.followed_up.values()):
        for happening in result.happenings:
            if happening.roll:
                _require_thrown(happening.roll)
            if fights:
                fights.describe_step(happening, False)
                fights.describe_step(happening, True)


def _require_request(check: GroupCheck, games: Games) -> None:
    """Raise an error if the check that an imported ask requests is out of range, or its damage roll is invalid."""
    require(len(check.skill) <= _LONGEST_NOTATION and abs(check.modifier) <= limits.LARGEST_NUMBER)
    require(0 <= (check.damage or 0) <= limits.LARGEST_NUMBER)
    require(len(check.members or ()) <= limits.CHARACTERS_PER_TABLE + limits.NPCS_PER_TABLE)
    if check.damage_roll:
        _require_thrown(check.damage_roll)
        _require_describable(check.damage_roll, games)


def _require_saved_roll(roll: GmRoll, games: Games) -> None:
    """Raise an error unless a GM's imported saved roll has a valid name, and notation of a valid length."""
    parts = parts_file.read({"saved-rolls": {roll.name: roll.notation}}, next(iter(games.values())))
    require(roll.name in parts.rolls)


def _require_draft(draft: Draft, games: Games) -> None:
    """Raise an error unless an imported unfinished character is within limits, and its game can show its steps."""
    require(is_id(draft.game) and draft.step >= 0 and 0 <= draft.revision <= limits.LARGEST_COUNT)
    require(len(draft.name) <= limits.NAME_LENGTH and "\n" not in draft.name)
    for throws in draft.dice.values():
        for throw in throws:
            _require_real_dice(throw)
    if draft.game in games:  # one whose game has been removed waits for it to come back
        require(games[draft.game].creation.steps(draft))
        creation.unsettled_forms(games[draft.game], draft)
