"""The Night Watch game with consequences, follow-ups and actions, and helpers to play it."""

from tests.samples import IDA, WATCH, edited, game_file, like

VIGIL = edited(
    WATCH,
    'listed = "attribute + skill"',
    'listed = "attribute + skill"\nshow = "Rolled {pool}: {hits} hits"',
    'Effort = "one more die"',
    'Effort = { about = "one more die", when = "strain < 6", change = { Strain = 1 } }',
    'name = "Failure"',
    'name = "Failure"\nchange = { XP = 1 }\ntext = "A hard lesson. You have {xp} XP."',
    "[fight]",
    """
[after.Push]
when = "not success"
reroll = { pool = "face > 1 and face < 6" }
change = { Strain = "count(pool = 1)" }

[after."Pull rank"]
cost = { Renown = 1 }
add = { hits = 1 }
times = 2

[actions]
Brace = { change = { Guard = 2 } }
Mend = { when = "lampwright", cost = { Oil = 1 }, target = { heal = "1d4 + soul" } }
Camp = { refill = ["Health", "Oil"], set = { Strain = 0 } }

[actions.Flare]
when = "lampwright"
cost = { Oil = 2 }
target = { save = "Eye", difficulty = 1, damage = "2d6", half = true }

[actions."Hold fast"]
about = "The GM names the stake."
check = ["Soul", "Wards"]
outcomes = [
  { name = "Steady", when = "hits >= 1", success = true, effect = { name = "Resolve", modifier = 1, checks = 1 } },
  { name = "Shaken", change = { Strain = "amount" } },
]

[actions.Rally]
while_down = true
roll = { die = "1d6" }
show = "Rolled {die}"
outcomes = [{ name = "Back up", when = "die = 6", success = true, set = { Health = 1 } }, { name = "Still down" }]

[fight]""",
)
WITH_TABLES = f"""{VIGIL}
[random_tables]
Patrol = ["A lost child", "{{1d3}} drunks", "An open gate, in {{Weather}}"]
Weather = {{ roll = "1d6", rows = {{ "1-4" = "drizzle", "5-6" = "frost" }} }}
Portents = {{ deck = true, rows = ["The Bell", "The Rope"] }}
"""
MISS = (1, 2, 3, 4, 5)


def with_keys(keys):
    """The changes that add these headings to the game."""
    return "[fight]", f"{keys}\n[fight]"


async def teach(table, *changes):
    reply = await table.gm.use("game import", file=game_file(VIGIL, *changes))
    await table.gm.tap(reply, "Replace" if "Replace" in reply.labels else "Make it")


async def seat(table):
    """Give Alex the Lampwright Ida, and Sam one like her called Ren."""
    await teach(table)
    await table.alex.bring(IDA)
    await table.sam.bring(like(IDA, name="Ren"))
    return table


async def rolling(table, faces, doing):
    """Await a command or a tap, which must throw exactly these dice."""
    thrown = table.dice.thrown
    table.dice.load(*faces)
    reply = await doing
    assert table.dice.thrown - thrown == len(faces), reply.all_text
    return reply


async def numbers(table, name, *wanted):
    """Some of a character's stored numbers, with the party's."""
    [row] = await table.rows("SELECT guild_id, id FROM tables WHERE guild_id IS NOT NULL")
    state = await table.env.bot.store.state_of(row.guild_id, row.id)
    [character] = (found for found in state.characters.values() if found.name == name)
    found = character.sheet.numbers()
    return tuple(found[number] for number in wanted)
