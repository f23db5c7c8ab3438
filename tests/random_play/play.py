"""A simulated table, with what a move needs to make its random choices and carry them out."""

import random
from dataclasses import dataclass
from types import SimpleNamespace

from engine.characters.character import Status
from tests.playing import Person, controls_of
from tests.random_play.wording import check_wording
from tests.samples import FIGHTER, HARBOUR, IDA, ODA, ORRIN, edited, game_file, like
from tests.vigil import VIGIL, with_keys

SECRET = "Zyzzyva"
"""The word in every secret that no player may ever read."""

COIN = "ryo"

GAMES = {
    "d100": SimpleNamespace(
        id="anime", character=FIGHTER, skills=["wit", "blade", "acrobatics"], items=["katana", "bow", "small shield"]
    ),
    "d6": SimpleNamespace(id="chaos", character=ORRIN, skills=["mind", "agility", "strength"], items=["sword", "bow"]),
    "file": SimpleNamespace(
        id="harbour", character=ODA, skills=["brawl", "gossip", "nerve"], items=["fists", "boathook"]
    ),
    "actions": SimpleNamespace(
        id="watch", character=IDA, skills=["wards", "wards effort", "eye + blades"], items=["sword", "flame"]
    ),
}
_TALLY = """
[actions.Tally]
check = "Wards"
set = { Guard = "min(hits, 3)" }
outcomes = [{ name = "Done", set = { XP = "hits" } }]
"""
FILES = {"harbour": HARBOUR, "watch": edited(VIGIL, *with_keys(_TALLY))}

MOVES = {}


@dataclass(frozen=True)
class Move:
    function: object
    weight: float
    is_secret: bool
    reads_secrets: bool

    @property
    def is_ordinary(self):
        return not (self.is_secret or self.reads_secrets)


def move(weight=1, is_secret=False, reads_secrets=False):
    """Register an async function of a `Play` as a move. It must make its choices with `play.random` or `play.pick`.

    Args:
        weight: How often it is played, compared with the others.
        is_secret: Players can't tell that it happened. It is left out of one of the two worlds.
        reads_secrets: What it does in public may rightly depend on secrets. It is left out of both worlds.
    """

    def register(function):
        MOVES[function.__name__] = Move(function, weight, is_secret, reads_secrets)
        return function

    return register


class NothingToPick(Exception):
    """The table has nothing that this move could be made on, so the move is skipped."""


class Play:
    def __init__(self, table, game, refusal_spies):
        self.table, self.game = table, GAMES[game]
        self.random = random.Random()
        self.channel = table.channel  # where this step is played
        self.thread, self.private_thread = table.thread("side"), table.thread("aside", private=True)
        self.other_channel = table.guild.create_text_channel("other")
        self.transcript = []
        self.suggested = []  # what autocomplete has shown to Alex
        self.was_refused = False  # whether the latest interaction was
        self.state = None  # the table as the last step left it
        self.action_ids = []  # oldest first, without those of secret moves
        self.secret_ids = set()  # the actions and messages of secret moves
        self.outdated_ids = set()  # cards from before a player was forgotten, which edits no message
        self.unjournalled_money = 0  # what came or went with a whole character or an erasure
        self.counted_ids = set()
        self.was_erased = False  # whether this step erased a player or the table
        self.is_secret = False  # whether this step's move is
        self._refusal_spies = refusal_spies  # mocks round the functions that refuse, or ask what was meant
        self._names = {table.gm.id: "gm", table.admin.id: "admin", table.alex.id: "alex", table.sam.id: "sam"}

    async def set_up(self):
        table = self.table
        await table.name_gm(table.gm_role)
        await table.admin.at(self.other_channel).use("setup", here=True)
        await table.admin.at(self.other_channel).use("setup", gm=table.gm_role)
        if self.game.id in FILES:
            for channel in (table.channel, self.other_channel):
                await self.use(table.gm.at(channel), "game import", file=game_file(FILES[self.game.id]))
        await self.use(table.gm, "setup", game=self.game.id)
        if self.game.id == "watch":  # a counter is stored from its first change on, even if that is undone
            await self.use(table.gm, "track", name="Renown", character="Party", change=1)
        self.secret_ids.update(row.id for row in await table.rows("SELECT id FROM actions"))
        await table.alex.bring(like(self.game.character, name="Mika"))
        await table.sam.bring(like(self.game.character, name="Ren"))
        await table.gm.use("npc add", name="Rat", count=2)
        await table.gm.use("npc add", name="Ogre")
        await table.gm.use("bag add", item=f"20 {COIN}", character="Mika, Ren")
        await self.use(table.gm, "bag add", item=f"20 {COIN}", character="Party")
        assert not self.was_refused, "the table could not be set up"
        self.transcript.clear()

    # Who and what there is to choose from

    @property
    def gm(self):
        return self.table.gm.at(self.channel)

    def player(self):
        return self.pick([self.table.alex, self.table.sam]).at(self.channel)

    def anyone(self):
        return self.gm if self.chance(0.5) else self.player()

    def player_of(self, character):
        """Return the character's player, or the GM for an NPC."""
        players = {player.id: player for player in (self.table.alex, self.table.sam)}
        return players.get(character.owner_id, self.table.gm).at(self.channel)

    def pick(self, options):
        if not (options := list(options)):
            raise NothingToPick
        return self.random.choice(options)

    def chance(self, probability):
        return self.random.random() < probability

    def number(self, lowest, highest):
        return self.random.randint(lowest, highest)

    def character(self, test=lambda character: True, status=Status.IN_PLAY):
        """Pick a character or an NPC that passes the test, and that no secret move made."""
        characters = (character for character in self.state.characters.values() if SECRET not in character.name)
        return self.pick(character for character in characters if character.status is status and test(character))

    def npc(self):
        return self.character(lambda character: character.is_npc)

    def player_character(self):
        return self.character(lambda character: not character.is_npc)

    def names(self):
        """Pick what to type for one character or several."""
        if self.chance(0.7):
            return self.character().name
        return self.pick(["Everyone", "All Rat", f"{self.character().name}, {self.character().name}"])

    def skill(self):
        return self.pick(self.game.skills)

    def controls(self, person, prefix="", latest=10):
        """Return (message, control) for the controls on the person's latest messages whose addresses have a prefix."""
        history = person.channel.history(viewer=person.member)
        messages = [message for message in history if message.id not in self.secret_ids][-latest:]
        return [
            (message, control)
            for message in messages
            for control in controls_of(message)
            if control["custom_id"].startswith(prefix) and not control.get("disabled")
        ]

    # Acting

    async def use(self, person, command, /, **options):
        """Use a command, leaving out any option that is None."""
        options = {name: value for name, value in options.items() if value is not None}
        typed = " ".join(f"{name}:{self._shown(value)}" for name, value in options.items())
        return await self._interact(person, f"/{command} {typed}", person.use(command, **options))

    async def tap(self, person, message, control):
        """Tap a button, or pick from a menu at random, as many entries as it asks for."""
        options = control.get("options", [])
        entries = self.random.sample(options, max(1, control.get("min_values", 1))) if options else []
        label = ", ".join(entry["label"] for entry in entries) or control.get("label")
        sending = person.send_control(message, control["custom_id"], [entry["value"] for entry in entries])
        reply = await self._interact(person, f"taps {label} ({control['custom_id'].split(':')[0]})", sending)
        is_for_gms = "(GM)" in control.get("label", "") and person.id not in (self.table.gm.id, self.table.admin.id)
        assert self.was_refused or not is_for_gms, "a player used a button that is marked for GMs"
        return reply

    async def tap_any(self, person, prefix="", latest=10):
        return await self.tap(person, *self.pick(self.controls(person, prefix, latest)))

    async def confirm(self, person, reply, *labels):
        """Tap the first of these labels that the reply has. Returns the answer, or else the same reply."""
        for label in labels:
            if any(shown.startswith(label) for shown in reply.labels):
                return await self.tap(person, *reply.find(label))
        return reply

    async def undo(self, person, action_id):
        """Tap Undo on an action, which for an undo is Redo, as if its card were still on the screen."""
        message = self.pick(person.channel.history(viewer=person.member)[:1])
        kind = (await self.table.rows(f"SELECT kind FROM actions WHERE id = {action_id}"))[0].kind
        place = self.action_ids.index(action_id) if action_id in self.action_ids else "new"
        sending = person.send_control(message, f"undo:{action_id}")
        return await self._interact(person, f"undoes action {place} ({kind})", sending)

    async def _interact(self, person, description, sending):
        place = "" if person.channel is self.table.channel else f" in {person.channel.name}"
        self.transcript.append(f"{self._names[person.id]}{place}: {description.strip()}")
        for spy in self._refusal_spies:
            spy.reset_mock()
        reply = await sending
        self.was_refused = any(spy.called for spy in self._refusal_spies)
        if self.is_secret:
            self.secret_ids.update(message.id for message in reply.messages)
        self.transcript[-1] += "  ->  " + " / ".join(reply.all_text.splitlines())[:200]
        check_wording(reply.all_text)
        return reply

    def _shown(self, value):
        if isinstance(value, Person):
            return self._names[value.id]
        return value[0] if isinstance(value, tuple) else getattr(value, "name", value)

    # Reading the database

    async def new_actions(self):
        """Return the actions that no finished step has made, in the order in which they were recorded."""
        known = {*self.action_ids, *self.secret_ids}
        rows = await self.table.rows(
            "SELECT actions.id, kind FROM actions JOIN lines ON action_id = actions.id "
            "GROUP BY actions.id, kind ORDER BY min(lines.id)"
        )
        return [row for row in rows if row.id not in known]
