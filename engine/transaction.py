"""Applying actions to a table's state, with everything that the table's rules make follow from them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from engine.actors import Actor
from engine.characters import own_skills
from engine.characters.character import Character, Status
from engine.characters.drafts import SavedDraft
from engine.checks import gm_rolls, offers
from engine.combat import handover, upkeep
from engine.dice.rolls import Dice
from engine.errors import Refusal, Remedy
from engine.games import BUILT_IN
from engine.journal import expiry, party_counters
from engine.journal.actions import CHECKS, REVERSALS, Action, Change, ChangeMode, Happened, Kind, Rolled
from engine.journal.state import Scene, TableState
from engine.play.consequences import with_consequences
from engine.tables import Table


class Transaction:
    """One interaction's actions. It does no I/O: storage loads its state, and commits its `actions`."""

    def __init__(self, state: TableState, actor: Actor, dice: Dice, new_id: Callable[[], int], first_id: int) -> None:
        self.state = state
        self.actions: list[Action] = []
        self._actor, self._dice, self._new_id = actor, dice, new_id
        self._next_id = first_id

    @property
    def scene(self) -> Scene:
        """What the rules are handed: the state so far, the actor, the dice and the next ids."""
        return Scene(self.state, self._actor, self._dice, self._new_id, self._next_id)

    def record(self, action: Action) -> Action:
        """Apply an action, its consequences, and any turn that it passes. Returns it as recorded, with its ids.

        An action that leaves no line in the journal gets no id.
        """
        before = self.state
        if action.kind in CHECKS:
            action = with_consequences(self.scene, action)
        changes = party_counters.moved_to_party(before.party, action.changes)
        action = replace(action, id=self._next_id, changes=self._with_ids(changes))
        self.state = before.after(action.changes)
        action = self._with_table_rules(before, action)
        if action.kind in REVERSALS:
            upkeep.require_consistent_fights(self.state)
            _require_one_draft_each(self.state)
            gm_rolls.require_room(self.state, action)
        _require_games(self.state, action)
        if action.kind in REVERSALS and action.consequences:
            # Redo switches whole actions and never replays an undo's own changes, so these need an action.
            recorded = self._append(replace(action, consequences=()))
            self._append(Action(Kind.UPKEEP, action.visibility, consequences=action.consequences, cause_id=recorded.id))
        else:
            recorded = self._append(action)
        while turn := upkeep.turn_to_pass(before, self.scene, replace(action, id=recorded.id)):
            before = self.state
            self.record(turn)
        return recorded

    def _append(self, action: Action) -> Action:
        """Add an applied action to those that are to be committed, and return it with its id."""
        action_id = self._next_id if has_lines(action) else 0
        if action_id:
            self._next_id = self._new_id()
        self.actions.append(self._with_public_names(replace(action, id=action_id)))
        return self.actions[-1]

    def _with_ids(self, changes: Sequence[Change[Any]]) -> list[Change[Any]]:
        """Give new entities their ids and places, and drop the changes that change nothing."""
        numbered: list[Change[Any]] = []
        for change in changes:
            if change.before is None and not change.after.id:
                change = replace(change, after=change.after.but(id=self._new_id()))
            if isinstance(change.after, Character) and change.after.id not in self.state.characters:
                place = self.state.last_place(self._actor) + len(numbered) + 1
                change = replace(change, after=change.after.but(place=place))
            if change.before != change.after:
                numbered.append(change)
        return numbered

    def _with_table_rules(self, before: TableState, action: Action) -> Action:
        """Run each rule that follows an action, apply its changes, and return the action with them attached."""

        def with_before(rule: Callable[[TableState, Scene, Action], list[Change[Any]]]) -> _Rule:
            return lambda scene, action: rule(before, scene, action)

        rules: tuple[_Rule, ...] = (
            _introduce,
            _keep_one_active,
            _date_new_gms,
            _rename_party_counters,
            expiry.used_up_by_rolls,
            expiry.back_from_away,
            offers.earned_in_public,
            _follow_renamed_skills,
            with_before(handover.keep_places),
            with_before(handover.follow_replaced_fighters),
            upkeep.call_off_stranded_attacks,
            upkeep.note_the_fallen,
            upkeep.clear_those_in_no_fight,
            upkeep.ping_those_who_came,
            with_before(upkeep.keep_fighters_known),
            with_before(upkeep.move_turns_to_new_messages),
        )
        scene = self._scene_of(action)
        for rule in rules:
            if changes := rule(scene, action):
                self.state = self.state.after(changes)
                scene = self._scene_of(action)
                action = replace(action, consequences=[*action.consequences, *changes])
        return action

    def _scene_of(self, action: Action) -> Scene:
        """Return the scene in the channel where the action happens, which may not be the actor's."""
        return self.scene.in_channel(action.channel_id) if action.channel_id else self.scene

    def _with_public_names(self, action: Action) -> Action:
        """Give the NPCs whom the action introduces the names that its lines are to keep."""
        introduced = introduced_by(action, self._actor)
        if not introduced:
            return action

        def named(character: Character | None) -> Character | None:
            is_introduced = character and character.id in introduced
            return character.introduced_in(self._actor.channel_id) if character and is_introduced else character

        rolls = [Rolled(named(rolled.character), rolled.roll) for rolled in action.rolls]
        events = [
            Happened(old.event, named(old.character), named(old.other), old.about_action) for old in action.events
        ]
        return replace(action, rolls=rolls, events=events)


_Rule = Callable[[Scene, Action], list[Change[Any]]]


def has_lines(action: Action) -> bool:
    """Return whether the journal gets anything from this action."""
    changes = (*action.changes, *action.consequences)
    return bool(action.rolls or action.events) or any(change.delta.edits for change in changes)


def introduced_by(action: Action, actor: Actor) -> set[int]:
    """Return the characters whose present names a GM shows the channel by this action."""
    if not actor.is_gm:
        return set()
    introduced = set(action.introduces)
    if action.kind in (*CHECKS, Kind.DICE) and action.is_seen:
        rollers = (rolled.character for rolled in action.rolls if rolled.character)
        introduced.update(roller.id for roller in rollers if roller.may_be_introduced)
    return introduced


def introducing(action: Action, typed_ids: Collection[int]) -> Action:
    """Return a public roll that also introduces the rollers whose present names a GM has just typed.

    A renamed NPC who comes into a roll in any other way, such as by a tap, keeps the name that players know.
    """
    if not (typed_ids and action.kind in (*CHECKS, Kind.DICE) and action.is_seen):
        return action
    roller_ids = {rolled.character.id for rolled in action.rolls if rolled.character}
    return replace(action, introduces=[*action.introduces, *roller_ids.intersection(typed_ids)])


def _introduce(scene: Scene, action: Action) -> list[Change[Any]]:
    """Return the changes that make the NPCs whom an action introduces known by name in the actor's channel."""
    channel_id = scene.actor.channel_id
    characters = filter(None, map(scene.state.characters.get, sorted(introduced_by(action, scene.actor))))
    return [
        Change(character, character.introduced_in(channel_id), ChangeMode.AUTOMATIC)
        for character in characters
        if character.is_npc and character.known_in.get(channel_id) != character.name
    ]


def _keep_one_active(scene: Scene, action: Action) -> list[Change[Any]]:
    """Leave each player at most one active character. One that comes back by an undo displaces nobody."""
    changed = [change.after.id for change in action.character_changes if change.after.active and _may_displace(change)]
    if not changed:
        return []
    active = [character for character in scene.state.characters.values() if character.active]
    keeps_its_place = action.kind not in REVERSALS
    active.sort(key=lambda character: (character.id in changed) != keeps_its_place)
    owners: set[int | None] = {None}
    changes = []
    for character in active:
        if character.table_id != scene.state.table.id:
            continue
        if character.owner_id in owners or character.status is not Status.IN_PLAY:
            changes.append(Change(character, character.but(active=False), ChangeMode.AUTOMATIC))
        else:
            owners.add(character.owner_id)
    return changes


def _may_displace(change: Change[Character]) -> bool:
    """Return whether a change to an active character could leave its player with two that are active."""
    before, after = change.before, change.after
    if before is None or not before.active:
        return True
    return (before.owner_id, before.table_id, before.status) != (after.owner_id, after.table_id, after.status)


def _follow_renamed_skills(scene: Scene, action: Action) -> list[Change[Any]]:
    """Keep whatever names a player's own skill with it, when it is renamed or a rename is undone."""
    changes: list[Change[Any]] = []
    for change in action.character_changes if action.kind in (Kind.SKILL, *REVERSALS) else ():
        if change.before and (names := own_skills.renamed_between(change.before, change.after)):
            now = scene.state.characters[change.after.id]
            followed = own_skills.following_reversal(change.before, now, *names)
            changes += [Change(now, followed, ChangeMode.AUTOMATIC)] if followed != now else []
            changes += offers.following_rename(scene.state, now, *names)
    return changes


def _date_new_gms(scene: Scene, action: Action) -> list[Change[Any]]:
    """Return the change that records when a table's GMs changed, if this action changed them."""
    for change in action.changes:
        table = change.after
        if isinstance(table, Table) and change.before and change.before.settings.gms != table.settings.gms:
            dated = table.but(settings=table.settings.but(gms_changed_at=scene.actor.at))
            return [Change(table, dated, ChangeMode.AUTOMATIC)]
    return []


def _rename_party_counters(scene: Scene, action: Action) -> list[Change[Any]]:
    """Give the party's counters the names of the version of their game that an undo or a redo has brought back."""
    if action.kind not in REVERSALS or not any(isinstance(change.after, Table) for change in action.changes):
        return []
    party = scene.state.party
    for game in scene.state.table.settings.from_files:
        party = party_counters.renamed(party, game)
    return [Change(scene.state.party, party, ChangeMode.AUTOMATIC)] if party != scene.state.party else []


def _require_games(state: TableState, action: Action) -> None:
    """Refuse to leave a character, or the table itself, with a game that the table lacks."""
    settings = state.table.settings
    games = {*BUILT_IN, *settings.game_files}
    if any(isinstance(change.after, Table) for change in action.changes):
        if settings.game not in games:
            raise Refusal("That is this table's game.", Remedy.CHOOSE_GAME)
        characters = list(state.characters.values())
    else:
        characters = [change.after for change in action.character_changes]
    for character in characters:
        is_here = character.status is not Status.DELETED and character.table_id == state.table.id
        if is_here and character.game.id not in games:
            problem = f"{character.name} is of the game {character.game.id}, which this table would lack."
            raise Refusal(problem, Remedy.IMPORT_GAME)


def _require_one_draft_each(state: TableState) -> None:
    """Refuse a state in which a player has two unfinished characters in one game."""
    drafts = [(saved.user_id, saved.draft.game) for saved in state.live(SavedDraft)]
    if len(set(drafts)) < len(drafts):
        raise Refusal("You have begun another character in that game since. Discard that draft first.")
