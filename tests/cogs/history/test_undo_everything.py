"""Whatever a command or a tap changes is taken back by a bare /undo, and brought back by Redo."""

from dataclasses import dataclass

import pytest

from tests.samples import FIGHTER, HARBOUR, ODA, game_file, like, upload
from tests.snapshots import require_same, snapshot


@dataclass
class Step:
    """A command, and then taps: each a label on the reply before it, or a form's label with what is typed in it."""

    command: str
    options: dict
    by: str = "gm"
    taps: tuple = ()
    dice: tuple = ()

    async def run(self, table):
        """Return the table as it was before the last of its interactions."""
        person, before = getattr(table, self.by), await snapshot(table)
        options = {name: getattr(table, value) if name in PEOPLE else value for name, value in self.options.items()}
        table.dice.load(*self.dice)
        reply = await person.use(self.command, **options)
        for tap in self.taps:
            before = await snapshot(table)
            if reply.result.modal:
                reply = await person.submit(reply, *tap)
            else:
                reply = await person.tap(reply, tap) if isinstance(tap, str) else await person.pick(reply, *tap)
        return before


PEOPLE = ("user", "gm")


def gm(command, *taps, dice=(), **options):
    return Step(command, options, "gm", taps, dice)


def alex(command, *taps, dice=(), **options):
    return Step(command, options, "alex", taps, dice)


FIGHT = gm("fight start", "Next", character="Everyone, All Rat", dice=(90, 10, 50))  # Mika, the rats, Ren
GAME = gm("game import", file=game_file(HARBOUR))
NEW_VERSION = game_file(HARBOUR, "8 + muscle", "4 + muscle")
WHIP = gm("house weapon", name="Whip", skill="blade", damage=3)

# What comes first, the mistake, and the lines of the card that its undo gives.
CASES = [
    ([], gm("house skill", name="Sailing", attribute="agility"), "The table · the house skill Sailing is removed"),
    ([], WHIP, "The table · the house weapon Whip is removed"),
    ([], gm("house armour", name="Tin", hp=5, cover="half"), "The table · the house armour Tin is removed"),
    ([], gm("house difficulty", name="Grim", value=-30), "The table · the house difficulty Grim is removed"),
    ([WHIP], gm("house remove", name="Whip"), "The table · the house weapon Whip is added"),
    ([], gm("ask", skill="wit"), "A request to roll · withdrawn"),
    (
        [FIGHT],
        gm("ask", skill="wit", character="All Rat", damage=99, dice=(99, 99)),
        "Rat 1 · HP 0/14 → 14/14 / Rat 2 · HP 0/14 → 14/14",
    ),
    ([gm("ask", skill="wit")], gm("ask", "Close", skill="will"), "A request to roll · open again"),
    ([], gm("fight start", character="Everyone, All Rat"), "The fight · called off"),
    (
        [FIGHT],
        gm("fight add", character="Door", initiative=5, hit_points=9),
        "The fight · Door leaves / Door · deleted",
    ),
    ([FIGHT, gm("npc add", name="Ogre")], gm("fight add", character="Ogre"), "The fight · Ogre leaves"),
    ([FIGHT], gm("fight set", character="Ren", initiative=999), "The fight · Ren has a different initiative"),
    (
        [FIGHT],
        gm("fight set", character="All Rat", reroll=True, dice=(3,)),
        "The fight / Rat 1 has a different initiative / Rat 2 has a different initiative",
    ),
    ([FIGHT], gm("fight set", character="Ren", surprised=True), "The fight · Ren is no longer surprised"),
    ([FIGHT], gm("fight set", character="Ren", cover=20), "Ren · Cover ends"),
    ([FIGHT], gm("fight set", character="Rat 1", down=True), "Rat 1 · back up"),
    ([FIGHT], gm("fight remove", character="Ren"), "The fight · Ren joins"),
    ([FIGHT], gm("fight remove", character="Mika"), "The fight / Mika joins · Mika is up, in round 1"),
    (
        [FIGHT, gm("fight set", character="Ren", cover=20)],
        gm("fight end"),
        "The fight · resumed / Ren · Cover (+20 to defend)",
    ),
    ([FIGHT], gm("fight show", "Next"), "The fight · Mika is up, in round 1"),
    (
        [FIGHT, gm("damage", character="All Rat", amount=99)],
        gm("fight end", "Clear"),
        "Rat 1 · back in play / Rat 2 · back in play",
    ),
    ([], gm("attack", character="Rat 1", target="Ren"), "Rat 1’s attack on Ren · withdrawn"),
    ([], gm("attack", "Call off", character="Rat 1", target="Ren"), "Rat 1’s attack on Ren · on again"),
    ([], alex("defend", defence="Dodge"), "Mika · standing defence: none"),
    ([], gm("damage", character="Ren", amount=5, direct=True), "Ren · HP 20/25 → 25/25"),
    (
        [gm("damage", character="Ren", amount=99)],
        gm("damage", character="Ren", amount=5, direct=True),
        "Ren · still down",
    ),
    ([gm("damage", character="Ren", amount=9)], gm("heal", character="Ren", amount=5), "Ren · HP 22/25 → 17/25"),
    ([gm("damage", character="Ren", amount=9)], gm("downtime", time="2 days"), "Ren · HP 25/25 → 17/25"),
    (
        [gm("damage", character="Ren", amount=9)],
        gm("downtime", time="1 hour", character="Ren"),
        "Ren · too little to show on the sheet",
    ),
    ([], gm("effect add", name="Poison", character="Ren", damage=2, rounds=3), "Ren · Poison ends"),
    ([alex("effect add", name="Bless", modifier=5)], alex("effect remove", name="Bless"), "Mika · Bless (+5)"),
    ([], gm("setup", game="chaos"), "The table · its game is now The Official Anime RPG"),
    (
        [],
        gm("setup", game="2d6"),
        "The table / its game is now The Official Anime RPG / the game Close Calls is removed",
    ),
    ([], gm("setup", gm="sam"), "The table · its GMs changed"),
    ([], gm("setup", "Keep free entry"), "The table · free entry and import for everyone"),
    ([], gm("setup", ("Change the power scale", "×2")), "The table · the power scale is now ×1"),
    ([], GAME, "The table · the game Harbour Watch is removed"),
    (
        [GAME, alex("character import", file=upload(ODA))],
        gm("game import", "Replace", file=NEW_VERSION),
        "The table · Harbour Watch is back to its earlier version",
    ),
    ([GAME], gm("game remove", game="harbour"), "The table · the game Harbour Watch is added"),
    ([], gm("clock", name="Alarm", change=1), "Party · the clock Alarm is removed"),
    ([], gm("clock", "+ (GM)", name="Alarm"), "Party · Alarm ○○○○ 0/4"),
    ([gm("clock", name="Alarm", change=1)], gm("clock", name="Alarm", secret=True), "Party · Alarm ●○○○ 1/4"),
    ([], gm("clock", "Remove", name="Alarm", change=4), "Party · Alarm ●●●● 4/4"),
    ([], gm("award", points=3, xp=10), "Mika / XP 10 → 0 · Extra points 3 → 0 / Ren / XP 10 → 0 · Extra points 3 → 0"),
    ([], alex("bag add", item="rope"), "Mika · rope 1 → 0"),
    ([alex("bag add", item="3 rope")], alex("bag drop", item="1 rope"), "Mika · rope 2 → 3"),
    (
        [alex("bag add", item="3 rope")],
        alex("bag give", item="2 rope", to="Party"),
        "Mika · rope 1 → 3 / Party · rope 2 → 0",
    ),
    ([], alex("track", name="Arrows", max=12), "Mika · no longer tracks Arrows"),
    ([], alex("dice", expression="2d6", save="Maul"), "Mika · removed the saved roll Maul"),
    (
        [],
        alex("character about", ("Tall", "Elvish", "Owes money")),
        "Mika / description changed / languages changed · notes changed",
    ),
    (
        [alex("dice", expression="2d6", save="Maul")],
        alex("character rolls", ("Remove", "Maul")),
        "Mika · saved Maul as 2d6",
    ),
    ([], alex("character away"), "Mika · back"),
    ([], alex("character delete", "Delete"), "Mika · back in play"),
    (
        [],
        alex("character equip", item="bow"),
        "Mika / Weapon: Bow (10 damage) → Katana (10 damage) / Katana leaves the bag",
    ),
    ([], alex("character rename", name="Mi"), "Mika · renamed from Mi"),
    ([], alex("character skill", name="Juggling"), "Mika · Juggling 0 → none"),
    ([gm("award", points=3)], alex("character spend", "Extra", ("Guns 2",)), "Mika / Guns 2 → 0 · Extra points 1 → 3"),
    (
        [alex("character import", file=upload(like(FIGHTER, name="Ivo")))],
        alex("character use", character="Mika"),
        "Ivo · now active",
    ),
    ([], gm("character give", character="Mika", user="sam"), "Mika · now played by Alex"),
    ([], gm("character give", character="Rat 1", user="sam"), "Rat 1 · now an NPC"),
    ([], gm("character retire", character="Mika", dead=True), "Mika · back in play"),
    ([], gm("character set", character="Mika", trait="wit", value=3), "Mika · Wit 3 → 10"),
    ([], alex("check", skill="wit", helping="Ren", dice=(5,)), "Ren · help ends"),
    ([], gm("npc keep", character="Rat 1"), "Rat 1 · back in play"),
    ([], gm("npc remove", name="All Rat"), "Rat 1 · back in play / Rat 2 · back in play"),
    ([], alex("character import", file=upload(like(FIGHTER, name="Ivo"))), "Ivo · deleted / Mika · now active"),
    ([], alex("newchar", name="Ivo", quick=True), "Ivo · deleted / Mika · now active"),
    ([], gm("npc add", name="Ogre"), "Ogre · deleted"),
]

CREATIONS = ("character import", "newchar", "npc add")
"""A bare /undo asks before it deletes a character."""

CHANGE_NOTHING = (
    "bag show", "character export", "character list", "character print", "game export", "game list", "help",
    "house list", "log", "luck", "npc list", "odds", "party", "privacy export", "rules", "sheet", "table export",
)  # fmt: skip
FINAL = ("roll", "privacy forget", "table erase")
"""Dice are never unrolled, and an erasure is final."""

TESTED_ELSEWHERE = (
    "do",
    "draw",
    "house random-table",
    "note",
    "reveal",
    "session end",
    "session start",
    "table import",
    "undo",
)
"""They change the story and not the table, or have a test file of their own."""


@pytest.fixture
async def table(table):
    await table.alex.bring(FIGHTER)
    await table.sam.bring(like(FIGHTER, name="Ren", armour=None))
    await table.gm.use("npc add", name="Rat", count=2, weapon="dagger")
    return table


@pytest.mark.parametrize(("earlier", "mistake", "card"), CASES, ids=[case[1].command for case in CASES])
@pytest.mark.slow
async def test_a_bare_undo_takes_back_the_mistake_and_redo_brings_it_back(table, earlier, mistake, card):
    person = getattr(table, mistake.by)
    for step in earlier:
        await step.run(table)
    await person.use("bag add", item="300 gold", character="Mika")
    before = await mistake.run(table)
    after = await snapshot(table)
    assert after != before
    undone = await person.use("undo")
    if mistake.command in CREATIONS:
        undone = await person.tap(await person.tap(undone, undone.labels[0]), "Delete")
    assert " / ".join(undone.text.splitlines()) == f"Undone / {card}"
    require_same(before, await snapshot(table), "Undo left something changed")
    await person.tap(undone, "Redo")
    require_same(after, await snapshot(table), "Redo left something undone")


async def test_every_command_has_a_case_or_a_reason_to_have_none(bare_table):
    covered = {mistake.command for _, mistake, _ in CASES}
    names = {command.qualified_name for command in bare_table.commands}
    assert names - covered == {*CHANGE_NOTHING, *FINAL, *TESTED_ELSEWHERE}
