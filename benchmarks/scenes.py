"""An evening's play, scene by scene."""

import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from benchmarks.payloads import Json
from benchmarks.players import D20, D20_SHEET, SHEET
from benchmarks.tables import Table, address

Scene = Callable[[Table, str], Awaitable[None]]
"""It is given the table, and a skill that everyone there can check."""

NAMES = ("Mika", "Ren", "Sora", "Yuki", "Hana")
_TURNS, _CHECKS_EACH = 6, 3
_MOVES = ("attack.answer", "fight.spread", "fight.strike", "fight.done")


async def exploring(table: Table, skill: str) -> None:
    for player, name in zip(table.players, NAMES, strict=True):
        for _ in range(_CHECKS_EACH):
            await table.type(player, "check", skill, skill=skill[:3])
            await table.use(player, "check", name, skill=skill)
        await table.use(player, "dice", "2d6", expression="2d6+1")
    await table.use(table.gm, "roll", NAMES[0], skill=skill, character=NAMES[0])
    await table.use(table.gm, "note", "creaks", text="The door creaks.")


async def looking_things_up(table: Table, skill: str) -> None:
    for player, name in zip(table.players[:2], NAMES, strict=False):
        await table.use(player, "sheet", name)
        await table.tap(player, await table.card("sheet.page"), "sheet.page", name)
    await table.use(table.players[2], "party", NAMES[0])
    await table.use(table.players[3], "log", "Page 1")


async def group_check(table: Table, skill: str) -> None:
    await table.use(table.gm, "ask", "ask.roll", skill=skill)
    card = await table.card("ask.roll")
    for player, name in zip(table.players, NAMES, strict=True):
        await table.tap(player, card, "ask.roll", name)


async def looting(table: Table, skill: str) -> None:
    await table.use(table.gm, "bag add", "gold", item="20 gold", character="Everyone")
    for player in table.players[:3]:
        await table.type(player, "bag give", NAMES[-1], to=NAMES[-1][:2])
        await table.use(player, "bag give", "gives", item="5 gold", to=NAMES[-1])
        await table.use(player, "bag drop", "gold", item="10 gold")
    await table.use(table.players[-1], "bag show", "gold")


async def fighting(table: Table, skill: str) -> None:
    await table.use(table.gm, "effect add", "Bleeding", name="Bleeding", character="Everyone", damage="1")
    await table.use(table.gm, "fight start", "fight.next", character="Everyone, All Bandit")
    card = await table.card("fight.next")
    await table.tap(table.gm, card, "fight.next", "")
    turns = 0
    while True:
        card = await table.card(*_MOVES, after=card)
        move = next(control for control in _MOVES if address(card, control))
        turns += move != "attack.answer"
        if turns > _TURNS:
            break
        for pinged in [int(user["id"]) for user in card["mentions"]] or [table.gm]:
            if (answer := await table.tap(pinged, card, move, "")).private:
                raise RuntimeError(f"A tap on {move} was refused: {answer.text}")
    await table.use(table.gm, "fight end", "over")
    await table.use(table.gm, "effect remove", "Bleeding", name="Bleeding", character="Everyone")
    await table.use(table.gm, "heal", "→", character="Everyone, All Bandit", amount="1000")


async def seat_from_files(table: Table, sheet: Json = SHEET) -> None:
    for player, name in zip(table.players, NAMES, strict=True):
        await table.use(player, "character import", name, file=("sheet.json", json.dumps(sheet).encode()), name=name)
    await table.use(table.gm, "npc add", "Bandit", name="Bandit", count=3, like=NAMES[0])


@dataclass(frozen=True)
class TableKind:
    """How one kind of table plays. `seat` gives its players characters called NAMES, and its GM a group of Bandits."""

    seat: Callable[[Table], Awaitable[None]]
    skill: str
    scenes: Sequence[Scene] = (exploring, looking_things_up, group_check, fighting, looting)

    async def evening(self, table: Table, acts: int) -> None:
        await table.use(table.gm, "session start", "begins")
        for scene in [*self.scenes] * acts:
            await scene(table, self.skill)
        await table.use(table.gm, "session end", "The story")


async def seat_in_a_game_from_a_file(table: Table) -> None:
    """Set up a table with its own copy of the d20 starter, and health enough for any evening."""
    text = D20.replace("10 + might * 2", "10000")
    await table.use(table.gm, "game import", "ready", file=("game.toml", f"{text}# {table.gm}".encode()))
    await seat_from_files(table, D20_SHEET)


TABLE_KINDS = [TableKind(seat_from_files, "Touchy Stuff"), TableKind(seat_in_a_game_from_a_file, "Stealth")]
"""The tables of a benchmark take these in turn."""
