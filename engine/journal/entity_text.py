"""What a change did to a fight, the table's settings or any other entity, in words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.entities import OF_RANDOM_TABLES, EntityKind
from engine.games import games_under
from engine.journal.change_text import describe_change
from engine.journal.edits import REMOVED, Delta, Edit
from engine.rules.game import Game

_MADE_ENDED_AND_RESTORED = {
    EntityKind.ENCOUNTER: ("begun", "ended", "resumed"),
    EntityKind.ASK: ("made", "withdrawn", "open again"),
    EntityKind.ATTACK: ("made", "withdrawn", "on again"),
    EntityKind.OFFER: ("offered", "settled", "offered again"),
    EntityKind.DRAFT: ("begun", "discarded", "restored"),
    EntityKind.GM_ROLL: ("saved", "removed", "restored"),
}
_UNMADE = {EntityKind.OFFER: "withdrawn", EntityKind.ENCOUNTER: "called off"}


@dataclass(frozen=True)
class Names:
    """What to call the characters and games that a change holds by id."""

    characters: Mapping[int, str] = field(default_factory=dict)  # as the reader knows them
    games: Mapping[str, Game[Any]] = field(default_factory=lambda: games_under({}))

    def character(self, character_id: int | str) -> str:
        """Return the name of the character with this id, or "someone" if it is unknown."""
        return self.characters.get(int(character_id), "someone")

    def game(self, game_id: str) -> str:
        """Return the name of the game with this id, or the id itself if it is unknown."""
        return self.games[game_id].name if game_id in self.games else game_id


NO_NAMES = Names()


def describe_entity_change(
    kind: EntityKind, delta: Delta, name: str = "", names: Names = NO_NAMES, is_undo: bool = False
) -> list[str]:
    """Return what a change did to a character or any other entity, in phrases that follow its name."""
    if kind in OF_RANDOM_TABLES:
        return []
    if kind in (EntityKind.CHARACTER, EntityKind.PARTY):
        return describe_change(delta, name)
    if removed := delta.edit(REMOVED):
        made, ended, restored = _MADE_ENDED_AND_RESTORED.get(kind, ("made", "withdrawn", "restored"))
        ended = _UNMADE.get(kind, ended) if is_undo else ended
        return [ended if removed.after else made if delta.created else restored]
    describe = _describe_setting_edit if kind is EntityKind.TABLE else _entity_edit
    return list(dict.fromkeys(phrase for edit in delta.edits if (phrase := describe(edit, names, is_undo))))


def fighter_ids_in(delta: Delta) -> set[int]:
    """Return the characters whom the description of this change to a fight names."""
    fighters = {int(edit.path[1]) for edit in delta.edits if edit.path[0] == "fighters"}
    turn = delta.edit(("turn",))
    return fighters | {turn.after["character_id"]} if turn and turn.after["character_id"] else fighters


def _entity_edit(edit: Edit, names: Names, is_undo: bool) -> str:
    """Describe an edit to a fight, an attack, an ask or a channel for the log, or return "" if it has no words."""
    match edit.path[0]:
        case "turn" if edit.after["character_id"] in names.characters:
            return f"{names.character(edit.after['character_id'])} is up, in round {edit.after['round']}"
        case "turn":
            return f"the turn passes, in round {edit.after['round']}" if edit.after["round"] else "getting ready"
        case "fighters":
            return f"{names.character(edit.path[1])} {_fighter(edit.before, edit.after)}"
        case "called_off":
            return "called off" if edit.after else "on again"
        case "applied":
            return "answered" if edit.after else "taken back"
        case "closed":
            return "closed" if edit.after else "open again"
        case "channel_id":
            return "moved back to its earlier channel" if is_undo else "moved to another channel"
        case "table_id":
            return "moved to another table"
    return ""


def _fighter(before: dict[str, Any] | None, after: dict[str, Any] | None) -> str:
    """Describe a change to a fighter, without the initiative, since an NPC's is secret."""
    if not after or after["has_left"]:
        return "leaves"
    if not before or before["has_left"]:
        return "joins"
    if before["surprised"] != after["surprised"]:
        return "is surprised" if after["surprised"] else "is no longer surprised"
    return "has a different initiative"


def _describe_setting_edit(edit: Edit, names: Names, is_undo: bool) -> str:
    name, before, after = edit.path[-1], edit.before, edit.after
    match edit.path[0]:
        case "game":
            return f"its game is now {names.game(after)}"
        case "gms":
            return "its GMs changed"
        case "players_may_enter":
            return f"free entry and import for {'everyone' if after else 'GMs only'}"
        case "game_files" if before and after and is_undo:
            return f"{names.game(name)} is back to its earlier version"
        case "game_files" if before and after:
            return f"{names.game(name)} is replaced with another version"
        case "game_files":
            return f"the game {names.game(name)} is {'added' if after else 'removed'}"
        case "earlier_channels":
            return "a story is continued in a new channel" if after else "a story is no longer continued"
        case "offered_stories" if after:
            return "a story waits to be continued in a new channel"
        case "choices":
            return _choice(name, after, names)
        case "house_rules":
            rule = after or before
            verb = "removed" if not after else "changed" if before else "added"
            return f"the house {rule['kind']} {rule['name']} is {verb}"
    return ""


def _choice(game_and_key: str, chosen: str | None, names: Names) -> str:
    """Describe the option that a game's setting, such as its power scale, now has."""
    game_id, _, key = game_and_key.partition(" ")
    for setting in names.games[game_id].settings if game_id in names.games else ():
        for option in setting.options:
            if (setting.key, option.id) == (key, chosen or setting.default):
                return f"the {setting.name.lower()} is now {option.name}"
    return ""
