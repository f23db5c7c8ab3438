"""What must follow a commit. It is worked out from the changes, so that no command has to remember it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from engine.actors import Actor
from engine.characters.character import Character
from engine.characters.party import Party
from engine.checks.asks import Ask
from engine.checks.offers import Offer, open_offer
from engine.combat.attack import Attack, awaited_attack
from engine.combat.encounter import Encounter
from engine.journal.actions import REVERSALS, Action, Change, ChangeMode, Kind, Rolled, Visibility
from engine.journal.events import Reversed
from engine.journal.state import TableState
from engine.tables import ChannelLink, Table
from engine.transaction import introduced_by

_MOST_ASKS = 5


class SubjectKind(StrEnum):
    """The kinds of thing that a card can show and be redrawn for."""

    ACTION = "action"
    ASK = "ask"
    ATTACK = "attack"
    CHECK = "check"
    CLOCK = "clock"
    FIGHT = "fight"
    OFFER = "offer"
    REVEAL = "reveal"
    STORY = "story"
    WHISPER = "whisper"


class Subject(NamedTuple):
    """The kind and the id of the thing that a posted card shows, such as a fight or a clock."""

    kind: SubjectKind
    id: int


class LuckyRoll(NamedTuple):
    """A roll that has earned a gain, if a GM agrees."""

    rolled: Rolled
    offer_id: int | None  # None if too many are waiting to keep another


@dataclass
class PostCommitTasks:
    """The cards to redraw and the announcements to make once a commit has succeeded."""

    stale: set[Subject] = field(default_factory=set)  # their cards are no longer true
    other_tables: set[int] = field(default_factory=set)  # those that a character has come from or gone to
    turns: set[int] = field(default_factory=set)  # fights whose turn needs a new message
    offers: list[LuckyRoll] = field(default_factory=list)
    changed_unseen: list[Character] = field(default_factory=list)  # by someone other than their player, in private
    introduced: set[int] = field(default_factory=set)  # NPCs whose names the channel is about to read
    missing_cards: bool = False  # an undo or a move may have brought something to this channel that has no card in it
    new_gms: bool = False  # the table has other GMs, which its players must be told
    new_table: bool = False  # the channel belongs to another table
    has_new_settings: bool = False  # by which the stale cards must be drawn

    def add(self, other: "PostCommitTasks") -> None:
        """Merge another commit's cards to redraw and announcements to make into these."""
        self.stale |= other.stale
        self.other_tables |= other.other_tables
        self.turns |= other.turns
        self.offers += other.offers
        self.changed_unseen += other.changed_unseen
        self.missing_cards |= other.missing_cards
        self.new_gms |= other.new_gms
        self.new_table |= other.new_table

    def note_action(self, action: Action, state: TableState, actor: Actor) -> None:
        """Add what follows from one recorded action. `state` is the table after it."""
        self.introduced |= introduced_by(action, actor)
        for change in (*action.changes, *action.consequences):
            self._note_change(change, state)
            self.missing_cards |= action.kind in REVERSALS and _may_arrive(change, actor)
            self.missing_cards |= _is_attack_moved_here(change, actor)
        for happened in action.events:
            if happened.about_action:
                self._note_referred_action(happened.about_action, isinstance(happened.event, Reversed))
        if action.ask_id:
            self._outdate(SubjectKind.ASK, action.ask_id)
        if action.visibility is Visibility.PUBLIC and action.kind is not Kind.EXCHANGE:  # its own card offers them
            self.note_lucky_rolls(list(action.first_rolls), state, action.id)
        if action.visibility is Visibility.PRIVATE:
            swapped = {*action.successors, *action.successors.values()}
            changed: list[Character] = []
            for change in action.character_changes:
                if change.mode is ChangeMode.DIRECT or change.after.id in swapped:
                    changed.append(change.after)
                if change.before and change.before.owner_id != change.after.owner_id:
                    changed.append(change.before)  # so that the player who lost it is told too
            self.changed_unseen += [
                character for character in changed if character.owner_id not in (None, actor.user_id)
            ]

    def note_lucky_rolls(self, rolls: list[Rolled], state: TableState, action_id: int) -> None:
        """Queue an announcement for each roll that earns a skill increase or XP if a GM agrees."""
        for rolled in rolls:
            if rolled.earns_offer or rolled.earns_xp:
                offer = open_offer(state, rolled, action_id)
                self.offers.append(LuckyRoll(rolled, offer.id if offer else None))

    def note_erasure(self, attack_ids: list[int], state: TableState) -> None:
        """Add the cards that may be waiting for a forgotten user's characters. An erasure is not in the journal."""
        for attack_id in attack_ids:
            self._outdate(SubjectKind.ATTACK, attack_id)
        self._note_open_asks(state)

    def _outdate(self, kind: SubjectKind, subject_id: int) -> None:
        """Mark the cards that show this subject to be redrawn."""
        self.stale.add(Subject(kind, subject_id))

    def _note_referred_action(self, action_id: int, is_reversed: bool) -> None:
        """Mark the cards of an earlier action to be redrawn, since a new event is about it."""
        self._outdate(SubjectKind.ACTION, action_id)
        self._outdate(SubjectKind.CHECK, action_id)
        self._outdate(SubjectKind.ASK, action_id)  # an action that asks for saves shares their card
        if is_reversed:
            self._outdate(SubjectKind.REVEAL, action_id)
            self._outdate(SubjectKind.WHISPER, action_id)

    def _note_change(self, change: Change[Any], state: TableState) -> None:
        """Note the cards to redraw and the announcements to make for a change to any entity."""
        before, after = change.before, change.after
        match after:
            case Character():
                self._note_character(before, after, state)
            case Encounter():
                self._note_encounter(before or after, state)
                if before and before.revision != after.revision:
                    self.turns.add(after.id)
            case Attack():
                self._outdate(SubjectKind.ATTACK, after.id)
                for encounter in state.live(Encounter) if after.turn_id else ():
                    if encounter.turn.action_id == after.turn_id:
                        self._outdate(SubjectKind.FIGHT, encounter.card_id())
            case Ask():
                self._outdate(SubjectKind.ASK, after.id)
            case Offer() if before:
                self._outdate(SubjectKind.OFFER, after.id)
            case Party() if before:
                for clock in set(before.clocks.values()) ^ set(after.clocks.values()):
                    self._outdate(SubjectKind.CLOCK, clock.id)
            case Table() if before:
                self.new_gms |= before.settings.gms != after.settings.gms
                self._note_open_asks(state)  # what was asked for may have gone
                if before.settings.game_files != after.settings.game_files:
                    self._note_new_rules(state)
                if before.settings.earlier_channels != after.settings.earlier_channels:
                    self._note_moved_story(state)
            case ChannelLink():
                self.new_gms = self.new_table = True

    def _note_character(self, before: Character | None, after: Character, state: TableState) -> None:
        """Note the cards of fights, attacks, asks and checks that a change to a character makes out of date."""
        for encounter in state.live(Encounter):
            if after.id in encounter.fighters:
                self._note_encounter(encounter, state)
        for attack in state.live(Attack):  # its card offers the defences that each target has left
            if any(blow.target.id == after.id for blow in attack.waiting.values()):
                self._outdate(SubjectKind.ATTACK, attack.id)
        if before and before.table_id != after.table_id:
            self.other_tables |= {before.table_id, after.table_id} - {state.table.id}
        # A character who arrives in a table file comes without its sheet.
        affects_asks = _as_asked(before) != _as_asked(after) if before else not after.is_npc
        if affects_asks:
            self._note_open_asks(state)
        elif before and after.is_npc and (before.status, before.is_down) != (after.status, after.is_down):
            for ask in state.live(Ask):
                if after.id in ask.character_ids:
                    self._outdate(SubjectKind.ASK, ask.id)
        check_id = before.parts.amendable if before else None
        if check_id and _as_spender(before) != _as_spender(after):  # that check's card offers to spend XP
            self._outdate(SubjectKind.CHECK, check_id)
            for entity in state.entities.values():
                if isinstance(entity, Ask) and entity.answered.get(after.id) == check_id:
                    self._outdate(SubjectKind.ASK, entity.id)

    def _note_encounter(self, encounter: Encounter, state: TableState) -> None:
        """Mark a fight's card to be redrawn, with that of any attack that its turn is waiting for."""
        self._outdate(SubjectKind.FIGHT, encounter.card_id())
        if attack := awaited_attack(state, encounter):  # that attack's card shows the fight
            self._outdate(SubjectKind.ATTACK, attack.id)

    def _note_new_rules(self, state: TableState) -> None:
        """Note the cards that show numbers which a game's file works out, though no sheet has changed."""
        for encounter in state.live(Encounter):
            self._note_encounter(encounter, state)
        for attack in state.live(Attack):
            self._outdate(SubjectKind.ATTACK, attack.id)

    def _note_moved_story(self, state: TableState) -> None:
        """Note the cards whose channels may have gained or lost what they show."""
        for attack in state.live(Attack):
            self._outdate(SubjectKind.ATTACK, attack.id)
        for ask in state.live(Ask):
            self._outdate(SubjectKind.ASK, ask.id)

    def _note_open_asks(self, state: TableState) -> None:
        """Mark the cards of the latest open requests for rolls to be redrawn."""
        self.stale.update(latest_asks(state))


def latest_asks(state: TableState) -> list[Subject]:
    """Return the few latest asks that are open, whose cards list who has yet to roll."""
    ask_ids = sorted(ask.id for ask in state.live(Ask))
    return [Subject(SubjectKind.ASK, ask_id) for ask_id in ask_ids[-_MOST_ASKS:]]


def _may_arrive(change: Change[Any], actor: Actor) -> bool:
    """Return whether this moves a story, or opens again something that was made in another channel."""
    before, after = change.before, change.after
    if before and isinstance(after, Table):
        return bool(before.settings.earlier_channels != after.settings.earlier_channels)
    if before and isinstance(after, Attack | Ask | Offer):
        return after.is_live and not before.is_live and actor.channel_id not in after.seen_in
    return False


def _is_attack_moved_here(change: Change[Any], actor: Actor) -> bool:
    """Return whether this brings an attack to the actor's channel, along with its fight."""
    before, after = change.before, change.after
    if not (before and isinstance(after, Attack)):
        return False
    return actor.channel_id in after.seen_in and actor.channel_id not in before.seen_in


def _as_asked(character: Character | None) -> object:
    """Return all of a player's character that an ask's card depends on."""
    if character is None or character.is_npc:
        return None
    seat = character.name, character.owner_id, character.table_id, character.status
    return seat, character.is_present, character.is_down


def _as_spender(character: Character | None) -> object:
    """Return all of a character that a check's offer to spend XP depends on, for comparing."""
    return character and (character.xp, character.status, character.parts.amendable)
