"""A table in memory, for testing rules with no I/O."""

from itertools import count

from engine.actors import Actor
from engine.combat import fights
from engine.combat.encounter import encounter_in
from engine.combat.order import Order
from engine.combat.turns import pass_turn
from engine.journal import undo
from engine.journal.actions import REVERSALS, Action, Change, ChangeMode, Kind, Visibility
from engine.journal.history import RecordedChange
from engine.journal.reversal import switched
from engine.journal.state import TableState
from engine.tables import Table, TableSettings
from engine.transaction import Transaction
from tests.samples import Dice, character

CHANNEL, GM = 10, 99


class Tabletop:
    """A GM's view of one channel. Its journal is the list of actions."""

    def __init__(self, in_private_thread=False):
        table = Table(id=1, guild_id=1, home_channel_id=None, settings=TableSettings())
        ids = count(1000)
        self.dice = Dice()
        self.actor = Actor(1, GM, "GM", CHANNEL, 0, table, True, CHANNEL, in_private_thread)
        self.transaction = Transaction(TableState(table), self.actor, self.dice, lambda: next(ids), next(ids))
        self.undone = set()

    @property
    def scene(self):
        return self.transaction.scene

    @property
    def state(self):
        return self.transaction.state

    @property
    def encounter(self):
        return encounter_in(self.state, CHANNEL)

    @property
    def order(self):
        return Order.of(self.scene, self.encounter)

    @property
    def turn(self):
        """The round, and the names of those who are up."""
        return self.encounter.turn.round, ", ".join(fighter.name for fighter in self.order.up)

    def record(self, action, *faces):
        """Record an action, or the one that a function makes of the scene with these dice."""
        self.dice.load(*faces)
        recorded = self.transaction.record(action(self.scene) if callable(action) else action)
        assert not self.dice.loaded
        return recorded

    def add(self, document, owner_id=None, **changes):
        made = character(document, owner_id=owner_id, owner_name="Player" if owner_id else "", active=bool(owner_id))
        return self.record(Action(Kind.CREATE, Visibility.PUBLIC, changes=[Change(None, made.but(**changes))]))

    def __getitem__(self, name):
        [found] = (found for found in self.state.characters.values() if found.name == name)
        return found.seen_from(CHANNEL)

    def change(self, name, revise, kind=Kind.EFFECT):
        return self.record(Action(kind, Visibility.PUBLIC, changes=[Change(self[name], revise(self[name]))]))

    def fight(self, **initiatives):
        """Start a fight. An underscore in a name stands for a space."""
        self.record(lambda scene: fights.start(scene, []))
        for name, initiative in initiatives.items():
            self.join(name.replace("_", " "), initiative)

    def join(self, name, initiative):
        return self.record(fights.add(self.scene, self.encounter, [self[name]], initiative))

    def next(self, times=1):
        """Pass the turn, and return each turn that follows."""
        turns = []
        for _ in range(times):
            self.record(pass_turn(self.scene, self.encounter))
            turns.append(self.turn)
        return turns

    def undo(self, *actions):
        self._switch({action.id: False for action in actions})

    def redo(self, *actions):
        self._switch({action.id: True for action in actions})

    def back(self):
        self._switch({self.encounter.turn.action_id: False})

    def _switch(self, switches):
        histories = {}
        for action in self.transaction.actions:
            for change in (*action.changes, *action.consequences) if action.kind not in REVERSALS else ():
                recorded = RecordedChange(
                    action.id, action.kind, change.mode, change.delta, action.id not in self.undone
                )
                histories.setdefault(change.after.key, []).append(recorded)
        changes = []
        for key, history in histories.items():
            if any(change.action_id in switches and change.mode is not ChangeMode.PERMANENT for change in history):
                before = self.state.find(key)
                changes.append(undo.change_between(before, switched(before, history, switches)))
        self.undone ^= switches.keys()
        self.record(Action(Kind.UNDO, Visibility.PUBLIC, changes=changes))
