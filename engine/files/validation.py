"""Whether an action from a file is one that the log, luck, a reveal and an undo can all take."""

from base64 import b64decode
from functools import lru_cache

from engine.characters.character import Status, character_name
from engine.characters.parts import Parts
from engine.dice import working
from engine.dice.meaning import MOST_DICE, MOST_SIDES
from engine.dice.reading import MOST_ROLLS, read_back
from engine.dice.rolls import Redaction, Roll
from engine.errors import Refusal
from engine.files import parts_file
from engine.files.records import ActionRecord, ClockRecord, DiscordId, LineRecord, Name
from engine.frozen import FrozenModel
from engine.games import Games, is_id
from engine.journal.actions import REVEALABLE, Kind
from engine.journal.change_text import describe_change
from engine.journal.edits import NAME, OWNER, STATUS, TABLE, Delta, Edit
from engine.journal.events import Marked, Noted

_LONGEST_NOTATION = 1000
_MOST_TERMS = 100
_WORDS_OF = {Kind.NOTE: Noted, Kind.SESSION: Marked}
_AMENDABLE = ("parts", "amendable")  # an action's id, which means nothing now


class _Owner(FrozenModel):
    id: DiscordId
    name: Name


def validate_action(action: ActionRecord, games: Games, path: str) -> list[LineRecord]:
    """Its lines, as they may be stored. Each is put into words once, so that none can fail to be later."""
    try:
        _require(all([line.roll, line.delta, line.event].count(None) == 2 for line in action.lines))
        rolls = [line.roll for line in action.lines if line.roll]
        for roll in rolls:
            _require_thrown(roll)
        if action.kind in _WORDS_OF:
            _require(all(isinstance(line.event, _WORDS_OF[action.kind]) for line in action.lines))
        elif action.kind in REVEALABLE:
            _require(action.lines[0].roll)
            _require(all((roll.game is None) == (action.kind is not Kind.CHECK) for roll in rolls))
            _require(action.kind is Kind.CHECK or len(rolls) <= MOST_ROLLS)
            for roll in rolls:
                _put_into_words(roll, games, action.amount)
        _require(action.kind in (Kind.CHECK, Kind.DICE) or not action.answers)
        return [line.but(delta=_vetted_delta(line.delta, games)) if line.delta else line for line in action.lines]
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError, Refusal):
        raise Refusal(f"{path} is not a roll or a change that I could have recorded.") from None


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


def _require_thrown(roll: Roll) -> None:
    _require(len(roll.what) <= _LONGEST_NOTATION and 0 <= (roll.chance or 0) <= 1)
    _require(max(len(roll.terms) + len(roll.modifiers), len(roll.throws), len(roll.steps)) <= _MOST_TERMS)
    _require(sum(len(each.faces) for each in roll.throws) <= 3 * MOST_DICE)  # with those that rolled again
    for each in roll.throws:
        _require(1 <= min(each.faces) <= max(each.faces) <= each.sides <= MOST_SIDES)
        _require(len(each.dropped) <= len(each.faces) and all(0 <= place < len(each.faces) for place in each.dropped))


def _put_into_words(roll: Roll, games: Games, xp: int | None) -> None:
    _require(not roll.game or is_id(roll.game))
    if roll.game and xp and (experience := games[roll.game].experience):
        roll = experience.amend(roll, xp)
    if not roll.game:
        _require_notation(roll.what, tuple(roll.terms.items()))
    for seen in (roll, roll.in_public())[: 1 if roll.veil is Redaction.NOTHING else 2]:
        games[seen.game].checks.working(seen) if seen.game else working.working(seen, 1)


@lru_cache(maxsize=100)
def _require_notation(what: str, terms: tuple[tuple[str, int], ...]) -> None:
    roll = Roll(what=what, terms=dict(terms))
    _require(len(str(read_back(roll))) <= _LONGEST_NOTATION)
    working.in_words(roll)


def _vetted_delta(delta: Delta, games: Games) -> Delta:
    for edit in (each for each in delta.edits if each.path[:1] == ("parts",)):
        _require_part(edit, games)
    if delta.edits:
        delta = delta.but(edits=tuple(_vetted_edit(each) for each in delta.edits if each.path != _AMENDABLE))
    describe_change(delta)
    return delta


def _require_part(edit: Edit, games: Games) -> None:
    """An undo would put back what was there before."""
    part = edit.path[1]
    if part == "clocks":
        for each in filter(None, (edit.before, edit.after)):
            ClockRecord.model_validate(each)
    elif part == "portrait" and edit.before:
        b64decode("".join(edit.before), validate=True)
    elif part in ("rolls", "effects", "bag", "counters") and edit.before is not None:
        earlier = Parts.model_validate({part: {edit.path[2]: edit.before}})
        parts_file.read(parts_file.write(earlier), next(iter(games.values())))


def _vetted_edit(edit: Edit) -> Edit:
    if edit.path == TABLE:  # with the tables' ids in it, undoing this would carry a character into any of them
        return Edit(path=TABLE)
    is_identity = edit.path[:1] in (NAME, STATUS, OWNER, TABLE)
    _require(len(edit.path) == 1 and edit.at is None if is_identity else len(edit.path) > 1)
    for value in (edit.before, edit.after):
        if edit.path == NAME:
            _require(isinstance(value, str) and character_name(value))
        elif edit.path == STATUS:
            Status(value)
        elif edit.path == OWNER and value is not None:
            _require(_Owner.model_validate(value).id == value["id"] and len(value["name"]) <= 100)
    return edit
