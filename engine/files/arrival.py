"""The action that ends an import, by bringing all that is in the file into play at once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from engine.characters.character import Character
from engine.characters.drafts import SavedDraft
from engine.checks.gm_rolls import GmRoll, has_room_for
from engine.combat.encounter import Encounter, encounter_in
from engine.entities import Entity
from engine.errors import Refusal, Remedy
from engine.files.table_importer import Destination, TableImporter
from engine.journal.actions import Action, Change, Happened, Kind, Visibility
from engine.journal.events import Imported
from engine.journal.state import TableState
from engine.play.waiting import Waiting, channels_of
from engine.rules.house import SHIELD
from engine.tables import TableSettings


@dataclass(frozen=True)
class Arrival:
    """What importing a table file did."""

    action: Action
    in_play: list[tuple[Entity, int]]  # those whose cards can be posted again, each with its channel
    stranded_fights: int  # in channels that this table does not have


def merged_settings(current: TableSettings, imported: TableSettings) -> TableSettings:
    """Return the file's settings, with the table's own GMs, games and house rules, which its characters rest on."""
    merged = current.but(game=imported.game, players_may_enter=imported.players_may_enter, house=imported.house)
    merged = merged.with_stories_of(imported)
    for game in imported.from_files:
        if current.game_files.get(game.id, game.digest) != game.digest:
            raise Refusal(f"This table has another version of {game.name}.", Remedy.REMOVE_GAME)
        names = dict.fromkeys((*current.former_names.get(game.id, ()), *game.former_names))
        merged = merged.with_game(game).with_former_names(game.id, tuple(names))
    for game_id, house in imported.added.items():
        for rule in house.rules:
            editor = merged.games[game_id].require_house_rule_editor()
            uses, parry = ", ".join(rule.uses) or None, rule.parry if rule.kind == SHIELD else None
            merged = merged.with_rule(game_id, editor.rule(rule.kind, rule.name, uses, rule.amount, parry))
    return merged


def arrival(state: TableState, importer: TableImporter, settings: TableSettings, import_id: int) -> Arrival:
    """Return the action that brings an imported file into play. The state must have its characters, as deleted."""
    changes: list[Change[Any]] = [
        Change(state.table, state.table.but(settings=settings)),
        Change(state.party, importer.party.added_to(state.party)),
    ]
    changes += [Change(None, character) for character in _seated(state, importer.cast)]
    stranded_fights = 0
    fight_channels: set[int] = set()
    drafts = {(saved.user_id, saved.draft.game) for saved in state.live(SavedDraft)}
    for live in importer.live_entities:
        entity = live.entity
        if isinstance(entity, Encounter):
            if entity.channel_id in fight_channels:  # only a forged file has two in one channel
                entity = entity.but(removed=True)
            elif encounter_in(state, entity.channel_id):
                raise Refusal("The file has a fight in a channel that has one already. End that one first.")
            else:
                stranded_fights += not _is_reachable(entity.channel_id, importer.destination)
            fight_channels.add(entity.channel_id)
        elif isinstance(entity, SavedDraft):
            if (entity.user_id, entity.draft.game) in drafts:  # a player keeps the draft that they have here
                entity = entity.but(removed=True)
            drafts.add((entity.user_id, entity.draft.game))
        elif isinstance(entity, GmRoll) and not has_room_for(state.after(changes), entity):
            entity = entity.but(removed=True)
        changes.append(Change(None, entity))
    in_play = _in_play(state.after(changes), [change.after for change in changes], importer.destination)
    link = Happened(Imported(), about_action=import_id)
    return Arrival(Action(Kind.TABLE, Visibility.HIDDEN, changes=changes, events=[link]), in_play, stranded_fights)


def _in_play(state: TableState, arrived: Sequence[object], destination: Destination) -> list[tuple[Entity, int]]:
    """Return the imported fights, attacks, asks and offers that wait at this table, each with its channel."""
    found: list[tuple[Entity, int]] = []
    for entity in arrived:
        if isinstance(entity, Waiting | Encounter) and entity.is_live:
            reachable = [place for place in channels_of(state, entity) if _is_reachable(place, destination)]
            found += [(entity, place) for place in reachable[:1]]
    return found


def _is_reachable(channel_id: int, destination: Destination) -> bool:
    """Return whether a channel from the file is one of this table's. They all are if the export's own channel is."""
    return destination.has_the_files_channel or channel_id == destination.channel_id


def _seated(state: TableState, cast: Sequence[Character]) -> list[Character]:
    """Return the imported characters with their statuses restored. A player who has an active character keeps it."""
    playing = {character.owner_id for character in state.characters.values() if character.active}
    seated = []
    for outline in cast:
        is_active = outline.active and outline.owner_id not in playing
        if is_active:
            playing.add(outline.owner_id)
        seated.append(state.characters[outline.id].but(status=outline.status, active=is_active))
    return seated


def needed_in_full(entities: Collection[Entity]) -> set[int]:
    """Return the characters whose sheets the rules may read or change as these entities come into play."""
    return {character_id for entity in entities for character_id in entity.character_ids}
