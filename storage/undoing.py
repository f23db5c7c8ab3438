"""Planning an undo or a redo: reading what it touches, and having the engine work out the result."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from sqlalchemy import select

from engine.characters.character import Character
from engine.combat.attack import Attack, is_under_attack
from engine.combat.encounter import Encounter
from engine.combat.handover import with_turn_taken_over
from engine.combat.order import Order
from engine.entities import EntityKey, EntityKind
from engine.errors import Refusal, Remedy
from engine.journal import undo
from engine.journal.actions import CHECKS, REVERSALS, Action, Change, ChangeMode, Kind, Visibility
from engine.journal.conflicts import CHANGED_SINCE_HANDOVER, Conflict, hit_dependents
from engine.journal.edits import NOTES, OWNER, Journalled
from engine.journal.lines import Line
from engine.journal.reversal import switched
from engine.tables import ChannelLink, Table, TableSettings
from storage import loading
from storage.post_commit import Subject, SubjectKind
from storage.queries.games import with_games, with_names_kept
from storage.queries.reversals import Reversals
from storage.random_tables import RandomTables
from storage.schema import tables
from storage.work import Work

_MOST_STORIES = 3
_PAID_FOR = (Kind.SPEND, Kind.ACTION, Kind.FOLLOW_UP)
_FOLLOWED_UP = (*CHECKS, Kind.EXCHANGE, Kind.FOLLOW_UP, Kind.ASK, Kind.DAMAGE)
_NO_REDO = "So that can't be redone."
_UNDONE_ALREADY = "That has been undone already."


@dataclass(frozen=True)
class UndoPlan:
    """An undo that has been worked out and not yet recorded."""

    action: Action
    lines: list[Line]  # of every action that it switches, oldest first
    later_ids: list[int]  # the later actions that must be undone with the chosen one, oldest first


class Undoing:
    """Plans and records undos for one unit of work."""

    def __init__(self, work: Work, manages_server: bool = False) -> None:
        self._work, self._actor, self._manages_server = work, work.actor, manages_server
        self._queries = Reversals(work.execute, work.actor)

    async def plan(self, action_id: int, along_with: Collection[int] = ()) -> UndoPlan:
        """Plan undoing an action, which for an undo is a redo. Refuses if the actor may not, or if it can't be done."""
        chosen = await self._queries.lines_of([action_id])
        if not chosen or not undo.can_be_undone(chosen):
            # A player is not told which, or they could test ids for secrets.
            problem = "That changed nothing at this table" if self._actor.is_gm else "Only a GM can undo that"
            raise Refusal(f"{problem}, or it is no longer in the log.")
        # One's own undo needs only the right to what it switched, since it may have moved the channel to this table.
        if chosen[0].kind in REVERSALS and chosen[0].actor_id != self._actor.user_id:
            self._require_rights(chosen[0])
        switches = undo.switches_for(chosen) | dict.fromkeys(along_with, False)
        if chosen[0].undone:
            raise Refusal("That has been redone already." if chosen[0].kind is Kind.UNDO else _UNDONE_ALREADY)
        lines = await self._permitted(switches)
        await self._require_still_possible(lines, switches)
        await self._require_damage_to_fit(lines, switches)
        await self._require_copies_to_fit(lines, switches)
        later_ids: set[int] = set()
        newly_undone = [action_id]
        while True:
            while newly_undone:
                following = await self._following(newly_undone, lines)
                following = [line for line in following if line.action_id not in switches]
                newly_undone = list(dict.fromkeys(line.action_id for line in following))
                switches |= dict.fromkeys(newly_undone, False)
                lines = sorted((*lines, *following), key=lambda line: line.id)
            try:
                changes = await self._changes(lines, switches)
                break
            except Conflict as conflict:
                newly_undone = list(conflict.action_ids)
                later_ids.update(newly_undone)
                lines += await self._later_lines(conflict, chosen[0], len(later_ids))
                switches |= dict.fromkeys(newly_undone, False)
        await RandomTables(self._work).require_consistent([change.after for change in changes])
        story = self._work.table.settings.story_channels(self._actor.channel_id)
        action = undo.reversing(chosen[0], lines, switches, changes, story)
        in_order = dict.fromkeys(line.action_id for line in lines if line.action_id in later_ids)
        return UndoPlan(action, lines, list(in_order))

    async def record(self, plan: UndoPlan) -> Action:
        """Record a planned undo, and note the cards that it makes untrue."""
        stale = self._work.post_commit.stale
        stale.update(Subject(SubjectKind.ASK, line.ask_id) for line in plan.lines if line.ask_id)
        for about in filter(None, (line.about_action for line in plan.lines)):
            stale.update(Subject(kind, about) for kind in (SubjectKind.ACTION, SubjectKind.CHECK, SubjectKind.ASK))
        marks = await self._queries.sessions_since(plan.lines[0].id, _MOST_STORIES)
        stale.update(Subject(SubjectKind.STORY, mark) for mark in marks)
        return await self._work.record(plan.action)

    async def go_back(self, encounter: Encounter) -> Action:
        """Undo the passing of the turn, and go on back past any turn that nobody is left to take."""
        turn_ids: list[int] = []
        turn = encounter.turn
        while turn.action_id and turn.action_id not in turn_ids:  # a forged file could make a loop
            turn_ids.append(turn.action_id)
            deltas = [line.delta for line in await self._queries.lines_of([turn.action_id]) if line.delta]
            edit = next(filter(None, (delta.edit(("turn",)) for delta in deltas)), None)
            if edit is None:
                break
            turn = turn.model_validate(edit.before)
            scene = self._work.scene
            if Order.of(scene, with_turn_taken_over(scene, encounter.but(turn=turn))).can_go_on:
                plan = await self.plan(turn_ids[0], turn_ids[1:])
                if plan.later_ids:
                    problem = "A later change rests on what this turn's effects did, such as healing or a handover."
                    raise Refusal(f"{problem} Undo that first.", Remedy.READ_LOG)
                return await self.record(plan)
        raise Refusal("There is no earlier turn to go back to.")

    async def why_only_a_gm(self, action_id: int) -> str:
        """Return why only a GM can now undo one of a player's own actions, or "" if the player can."""
        try:
            if lines := await self._queries.lines_of([action_id]):
                await self._require_open_to_a_player(lines)
        except Refusal as refusal:
            return str(refusal)
        return ""

    async def is_possible(self, action_id: int) -> bool:
        """Return whether the actor could undo an action now, alone or with the later ones that rest on it."""
        try:
            await self.plan(action_id)
        except Refusal:
            return False
        return True

    def _require_rights(self, line: Line) -> None:
        """Refuse if the actor may not undo or redo this line's action."""
        if reason := undo.why_not(line, self._actor, self._manages_server):
            raise Refusal(reason)

    async def _permitted(self, switches: dict[int, bool]) -> list[Line]:
        """Return the lines of these actions, if the actor may switch them all."""
        lines = await self._queries.lines_of(switches)
        for action_id, group in groupby(lines, lambda line: line.action_id):
            action_lines = list(group)
            if action_lines[0].table_id != self._actor.table.id and action_lines[0].kind is not Kind.CHANNEL:
                raise Refusal("That was done at another table.")
            self._require_rights(action_lines[0])
            if action_lines[0].undone != switches[action_id]:
                raise Refusal("That has been redone already." if switches[action_id] else _UNDONE_ALREADY)
            if undo.is_half_erased(action_lines):
                raise Refusal(f"Someone in that {action_lines[0].kind} has been erased, so it stays as it is.")
            if action_lines[0].kind is Kind.DECLARE:
                await self._require_unanswered(action_lines)
            if action_lines[0].kind is Kind.CALL_OFF and not action_lines[0].undone:
                await self._require_turn_to_stand(action_lines)
            if not self._actor.is_gm:
                await self._require_open_to_a_player(action_lines)
        if not lines:
            raise Refusal("That is no longer in the log.")
        return lines

    async def _attack_in(self, lines: Sequence[Line]) -> Attack | None:
        """Return the attack that an action declared or called off, if it is still stored."""
        changed = (line.entity for line in lines if line.entity and line.entity.kind is EntityKind.ATTACK)
        key = next(changed, None)
        return await self._work.load(Attack, key.id) if key else None

    async def _require_turn_to_stand(self, lines: Sequence[Line]) -> None:
        """Refuse to bring back an attack that was called off, if the fight has gone back to before its turn."""
        attack = await self._attack_in(lines)
        turn = await self._queries.lines_of([attack.turn_id]) if attack and attack.turn_id else []
        if turn and turn[0].undone:
            raise Refusal("The fight has gone back to before that attack's turn. Make the attack again.")

    async def _require_unanswered(self, lines: Sequence[Line]) -> None:
        """Refuse to undo the declaring of an attack once dice have been rolled for it."""
        attack = await self._attack_in(lines)
        if attack and attack.results:
            raise Refusal("Dice have been rolled for that attack, and rolls always stand. Its card can undo a hit.")

    async def _require_open_to_a_player(self, lines: Sequence[Line]) -> None:
        """Refuse an undo that needs a GM, as when it touches another's character or play has gone on since."""
        changed = [line.character_id for line in lines if line.is_direct_change and line.character_id]
        characters = await self._work.characters.by_ids(changed, deleted_too=True)
        if reason := undo.why_not_for_a_player(lines, characters, self._actor):
            raise Refusal(reason)
        own = [character for character in characters.values() if self._actor.may_act_for(character)]
        for character in own if lines[0].kind not in undo.ANYONES else ():
            if is_under_attack(self._work.state, character.id):
                raise Refusal(f"{character.name} has an attack to answer first. A GM can call it off on its card.")
        if lines[0].kind in _PAID_FOR and await self._queries.has_played_since(lines[0].action_id):
            verb = "redo" if lines[0].undone else "undo"
            raise Refusal(f"Play has gone on since {lines[0].name} did that, so only a GM can {verb} that.")

    async def _following(self, action_ids: Collection[int], lines: Sequence[Line]) -> list[Line]:
        """Return the lines of what followed from these actions, and goes with them.

        A turn that one of them passed goes back only while it is still the current turn. The turn after a blow stays.
        """
        blows = {line.action_id for line in lines if line.kind is Kind.EXCHANGE}
        current = {encounter.turn.action_id for encounter in self._work.state.live(Encounter)}
        return await self._follow_ups(action_ids, lines) + [
            line
            for line in await self._queries.lines_caused_by(action_ids)
            if line.kind is not Kind.TURN
            or (self._actor.is_gm and line.action_id in current and line.cause_id not in blows)
        ]

    async def _follow_ups(self, action_ids: Collection[int], lines: Sequence[Line]) -> list[Line]:
        """Return the lines of the standing follow-ups that rest on these actions, if the actor may undo them too.

        A reveal goes with a secret roll if it applied the consequences of that roll alone.
        """
        rolls = {line.action_id for line in lines if line.action_id in action_ids and line.kind in _FOLLOWED_UP}
        linked = await self._queries.lines_linked_to(rolls, Kind.FOLLOW_UP) if rolls else []
        standing = {line.action_id: False for line in linked if not line.undone}
        secrets = {
            line.action_id for line in lines if line.action_id in rolls and line.visibility is not Visibility.PUBLIC
        }
        reveals = await self._queries.lines_linked_to(secrets, Kind.REVEAL) if secrets else []
        shared = {line.action_id for line in reveals if line.about_action not in (None, *secrets)}
        for line in reveals:
            if line.is_direct_change and not line.undone and line.action_id not in shared:
                standing[line.action_id] = False
        return await self._permitted(standing) if standing else []

    async def _require_still_possible(self, lines: Sequence[Line], switches: dict[int, bool]) -> None:
        """Refuse to redo a follow-up or a reveal that no longer fits the roll that it is about."""
        for action_id, group in groupby(lines, lambda line: line.action_id):
            action_lines = list(group)
            if not switches[action_id] or action_lines[0].kind not in (Kind.FOLLOW_UP, Kind.REVEAL):
                continue
            about = {line.about_action for line in action_lines if line.about_action}
            undone = [line for line in await self._queries.lines_of(about - switches.keys()) if line.undone]
            others = await self._queries.lines_linked_to(about, action_lines[0].kind)
            standing = [line for line in others if not line.undone and line.action_id not in switches]
            if reason := undo.why_not_again(action_lines, undone, standing):
                raise Refusal(reason)

    async def _require_damage_to_fit(self, lines: Sequence[Line], switches: dict[int, bool]) -> None:
        """Refuse a redo that would leave someone with an ask's damage for a result that they no longer have."""
        for ask_id in {line.ask_id for line in lines if line.ask_id and switches[line.action_id]}:
            found = await self._queries.damage_and_follow_ups(ask_id)
            if undo.has_outdated_damage([line for line in found if switches.get(line.action_id, not line.undone)]):
                raise Refusal("That roll's result or its damage has changed since, so this can't be redone.")

    async def _require_copies_to_fit(self, lines: Sequence[Line], switches: dict[int, bool]) -> None:
        """Refuse to redo a handover if a change that its original had before it has been undone or redone since."""
        for line in lines:
            if not (switches[line.action_id] and undo.is_of_an_original(line)):
                continue
            flipped = undo.left_switched(await self._queries.switched_since(line), switches)
            for other in await self._queries.lines_of(flipped):
                if other.id < line.id and other.entity == line.entity and undo.is_copied_by_a_handover(other):
                    raise Refusal(f"{line.name}: {CHANGED_SINCE_HANDOVER} {_NO_REDO}")

    async def _later_lines(self, conflict: Conflict, chosen: Line, so_far: int) -> list[Line]:
        """Return the lines of the later actions that would settle a conflict, if the actor may undo them too."""
        if not conflict.action_ids:
            raise Refusal(str(conflict))
        if chosen.kind is Kind.UNDO:
            raise Refusal(f"{conflict} {_NO_REDO}")
        if so_far >= undo.MOST_AT_ONCE:
            raise Refusal("Too much has changed on top of that to undo it.", Remedy.CORRECT_SHEET)
        try:
            return await self._permitted(dict.fromkeys(conflict.action_ids, False))
        except Refusal:
            raise Refusal(f"{conflict} Only a GM can undo both.", Remedy.READ_LOG) from None

    async def _changes(self, lines: Sequence[Line], switches: dict[int, bool]) -> list[Change[Any]]:
        """Return the change that undoing or redoing these lines makes to each entity, or raise Conflict."""
        by_entity: dict[EntityKey, list[Line]] = {}
        for line in lines:
            if line.entity and line.mode is not ChangeMode.PERMANENT:
                by_entity.setdefault(line.entity, []).append(line)
        await self._work.load_characters(key.id for key in by_entity if key.kind is EntityKind.CHARACTER)
        changes = []
        for key, entity_lines in by_entity.items():
            before = await self._entity(key)
            if before is None and any(line.is_direct_change for line in entity_lines):
                raise Refusal(f"{entity_lines[0].name} is no longer at this table, so that can't be undone here.")
            if before is None:
                continue
            paths = {edit.path for line in entity_lines if line.delta for edit in line.delta.edits}
            paths |= {dependent for path in paths for dependent in hit_dependents(before, path)}
            paths |= {NOTES} if OWNER in paths else set()
            is_swapped = any(line.kind is Kind.HANDOVER for line in entity_lines)
            history = await self._queries.history_of(before, entity_lines[0], None if is_swapped else paths)
            try:
                after = switched(before, history, switches)
            except Conflict as conflict:
                raise Conflict(f"{entity_lines[0].name}: {conflict}", conflict.action_ids) from None
            if undo.gives_away_notes(after, entity_lines):
                raise Refusal(f"{entity_lines[0].name} has changed hands, and those notes were another player's.")
            after = await self._settled(before, after)
            changes.append(undo.change_between(before, after))
            if isinstance(after, Table):
                changes += await self._sheets_for(after.settings)
        return changes

    async def _sheets_for(self, settings: TableSettings) -> list[Change[Any]]:
        """Return the changes that rename each sheet's values for the version of a game that comes back."""
        current, changes = self._work.table.settings, []
        for game in settings.from_files:
            if current.game_files.get(game.id, game.digest) == game.digest:
                continue
            ids = [character.id for character in await self._work.characters.of_game(game.id)]
            for character in (await self._work.characters.by_ids(ids, deleted_too=True)).values():
                after = character.but(sheet=character.sheet.keyed_for(game.blank)).under(game)
                changes.append(Change(character, after, ChangeMode.AUTOMATIC))
        return changes

    async def _entity(self, key: EntityKey) -> Journalled | None:
        """Load the present state of the character or other entity with this key, or return None if it is gone."""
        work = self._work
        if key.kind is EntityKind.CHANNEL:
            own_table_id, channels = await loading.read_channels(work.execute, work.table.guild_id)
            return ChannelLink(id=key.id, table_id=channels.get(key.id, own_table_id))
        if key.kind is EntityKind.CHARACTER:
            character = work.state.characters.get(key.id)
            return character.seen_from(*self._actor.here) if character else await self._moved_back(key.id)
        if key.kind not in (EntityKind.TABLE, EntityKind.PARTY):
            await work.load_entity(key)
        return work.state.find(key)

    async def _moved_back(self, character_id: int) -> Character | None:
        """Return a character who left this table because their move here was undone, so that it can be redone."""
        character = await self._work.characters.at_another_table(character_id)
        if character and await self._queries.was_move_undone(character_id):
            await self._work.require_free_to_move(character)
            return character
        return None

    async def _settled(self, before: Journalled, after: Journalled) -> Journalled:
        """Return an entity as an undo leaves it, once any game files or other table that it needs are checked."""
        work = self._work
        if isinstance(after, Table):
            settings = await with_games(work.execute, after.id, after.settings)
            return after.but(settings=await with_names_kept(work.table, settings.checked()))
        is_leaving = isinstance(after, Character) and after.table_id != work.table.id
        if not isinstance(after, Character | ChannelLink) or not (is_leaving or isinstance(after, ChannelLink)):
            return after
        exists = select(tables.c.id).filter_by(id=after.table_id, guild_id=work.table.guild_id)
        if not (await work.execute(exists)).first():
            raise Refusal("The other table has been erased since, so that can't be undone.")
        if isinstance(after, ChannelLink):
            return after
        assert isinstance(before, Character)
        if before.table_id != work.table.id:
            raise Refusal(f"{after.name} is no longer at this table, so that can't be undone here.")
        there = await loading.read_table(work.execute, work.table.guild_id, after.table_id)
        if after.game.id not in there.table.settings.games:
            raise Refusal(f"The table that {after.name} came from no longer has {after.game.name}.")
        return after.but(active=after.active and there.active_character(after.owner_id or 0) is None)
