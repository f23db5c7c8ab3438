"""Recording answers to an ask, whether a GM made it or an action that allows a save."""

import asyncio

from engine.characters.character import Character
from engine.checks import asks
from engine.checks.asks import Ask
from engine.combat import harm
from engine.errors import Refusal
from engine.journal.actions import Action
from storage.work import Work


async def load_ask(work: Work, ask_id: int) -> Ask:
    """Return a GM's request for a check by its id, or refuse if this table no longer has it."""
    if ask := await work.load(Ask, ask_id):
        return ask
    raise Refusal("That request is not one of this table's any more.")


def asked_by(action: Action) -> Ask | None:
    """Return the request for a check that an action created, or None if it created none."""
    return next(
        (change.after for change in action.changes if isinstance(change.after, Ask) and not change.before), None
    )


async def record_answer(work: Work, ask_id: int, character: Character) -> list[Action]:
    """Record one character's roll, and return it with whatever the ask then did to them."""
    answer = await work.record(asks.answer(work.scene, await load_ask(work, ask_id), character))
    damage = harm.damage_from_ask(work.scene, await load_ask(work, ask_id), answer.rolls[0])
    return [answer, await work.record(damage)] if damage else [answer]


async def roll_for_npcs(work: Work, action: Action) -> list[Action]:
    """Have the NPCs answer at once any ask that an action made. Return what was recorded."""
    ask = asked_by(action)
    recorded = []
    for character in ask.yet_to_roll(work.scene) if ask else ():
        if ask and character.is_npc and not ask.why_left_out(character):
            recorded += await record_answer(work, ask.id, character)
            await asyncio.sleep(0)  # other tables go on between answers
    return recorded
