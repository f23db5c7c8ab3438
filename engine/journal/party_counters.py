"""The counters that a game gives the whole table to share.

They are stored on the `Party`. A `TableState` copies their values onto every sheet, where formulas read them as they
do any other number. A rule changes one by changing that sheet, and `Transaction.record` then moves the change to the
party with `moved_to_party`. So no rule needs to be handed the party.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from engine import limits
from engine.characters.character import Character
from engine.characters.party import Party, PartyCounter
from engine.errors import Refusal
from engine.journal.actions import Change, ChangeMode
from engine.rules.game import Game
from engine.text.names import Named, exact


def counters_of(party: Party, game: Game[Any]) -> list[PartyCounter]:
    """Return a game's party counters as they stand at this table."""
    readings = game.blank.with_party(party.counter_values).party_counters()
    return [PartyCounter(name=reading.name, now=reading.value, most=reading.most) for reading in readings]


def listed(party: Party, games: Iterable[Game[Any]]) -> dict[Named, Game[Any]]:
    """Return these games' party counters, each with its value as its description, and the first game that has it."""
    found: dict[Named, Game[Any]] = {}
    for game in games:
        for counter in counters_of(party, game):
            if not exact(counter.name, found):
                found[Named(counter.name, str(counter), _named(game, counter.name).aliases)] = game
    return found


def _named(game: Game[Any], name: str) -> Named:
    """Return the name and aliases of the game's number that has exactly this name."""
    numbers: Sequence[Named] = game.blank.named_numbers()
    return next(number for number in numbers if number.name == name)


def _counter(party: Party, game: Game[Any], name: str) -> PartyCounter:
    """Return the game's party counter of this name, as it stands at this table."""
    return next(counter for counter in counters_of(party, game) if counter.name == name)


def move(party: Party, game: Game[Any], name: str, amount: int, mode: ChangeMode = ChangeMode.DIRECT) -> Change[Party]:
    """Return the change that moves a counter by an amount. It stops at 0 and at its maximum."""
    counter = _counter(party, game, name)
    top = limits.LARGEST_NUMBER if counter.most is None else counter.most
    moved = counter.but(now=max(0, min(top, counter.now + amount)))
    if moved == counter:
        return Change(party, party, mode)
    # The change starts from the counter as it shows, which may never have been stored, so that an undo has an amount.
    named = _named(game, name)
    stored = party.counters.get(party.key_of(named))
    if stored and stored.now > counter.now:  # it is past a lowered maximum, and an undo must put all of it back
        counter = stored.but(name=counter.name)
    return Change(party.with_counter(named, counter), party.with_counter(named, moved), mode)


def track(party: Party, game: Game[Any], name: str, amount: int, most: int | None, is_rolled: bool) -> Change[Party]:
    """Return the change that moves a party counter by hand. Refuse a loss of more than it holds, unless rolled."""
    counter = _counter(party, game, name)
    if most is not None and most != counter.most:
        raise Refusal(f"{game.name} sets the maximum of {name}. Leave out max.")
    if counter.now + amount < 0 and not is_rolled:
        raise Refusal(f"The party’s {name} is at {counter.now:,}, and can't go down by {-amount:,}.")
    return move(party, game, name, amount)


def renamed(party: Party, game: Game[Any]) -> Party:
    """Return the party with each stored counter under the name that a new version of the game gives it."""
    for counter in counters_of(party, game):
        named = _named(game, counter.name)
        if stored := party.counters.get(party.key_of(named)):
            party = party.with_counter(named, stored.but(name=counter.name))
    return party


def describe_replacement(party: Party, old: Game[Any], new: Game[Any]) -> str:
    """Say how the party's counters would show differently under a new version of their game."""
    unmatched, phrases = list(listed(party, [new])), []
    for before in listed(party, [old]):
        after = exact(before.name, unmatched)
        if after is None:
            phrases.append(f"{before.name} {before.about} goes out of sight")
            continue
        unmatched.remove(after)
        if (before.name, before.about) != (after.name, after.about):
            phrases.append(f"{before.name} {before.about} becomes {after.name} {after.about}")
    return ", ".join([*phrases, *(f"gains {counter.name}" for counter in unmatched)])


def moved_to_party(party: Party, changes: Sequence[Change[Any]]) -> list[Change[Any]]:
    """Return the changes, with whatever they did to party counters on a sheet done to the party instead."""
    result: list[Change[Any]] = []
    for change in changes:
        before, after = change.before, change.after
        if not (isinstance(after, Character) and after.has_sheet_loaded and after.sheet.party_changes()):
            result.append(change)
            continue
        earlier = before.sheet.party_changes() if before else {}
        values = party.counter_values
        result.append(replace(change, before=before and before.with_party(values), after=after.with_party(values)))
        for name, amount in after.sheet.party_changes().items():
            moved = move(party, after.game, name, amount - earlier.get(name, 0), change.mode)
            is_set = ("party", name) in change.set_paths
            set_paths = frozenset(edit.path for edit in moved.delta.edits) if is_set else frozenset()
            result.append(replace(moved, outcome_of=change.outcome_of, set_paths=set_paths))
            party = result[-1].after
    return result
