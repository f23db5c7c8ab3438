"""What every way of attacking or passing the turn has in common."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from cogs.ui import board
from cogs.ui.context import Context
from cogs.ui.responder import DISCORD_FAILURES
from engine.characters import equipping
from engine.characters.character import Character
from engine.combat import attacks, initiative, turns
from engine.combat.attacks import Attack, Stage
from storage.post_commit import SubjectKind
from storage.queries.fights import Fight
from storage.store import Work


async def enlist(
    ctx: Context, work: Work, fight: Fight, characters: Sequence[Character], given: int | None = None
) -> None:
    present = await work.characters.by_ids(fight.order.ids)
    order, action = initiative.enlist(fight.order, list(present.values()), characters, ctx.dice, given)
    await work.fights.save(fight, order)
    await work.record(action)


async def pass_turn(ctx: Context, work: Work, fight: Fight, step: turns.Step = turns.advance) -> Fight:
    order, action = step(fight.order, await work.characters.by_ids(fight.order.ids), ctx.dice)
    ticks = await work.record(action)
    return await work.fights.save(fight, order.but(ticks=ticks.id or None))


async def strike(
    ctx: Context,
    work: Work,
    attackers: Sequence[Character],
    targets: Sequence[Character],
    weapon: str | None = None,
    modifier: int = 0,
    switches: str = "",
    ending: Fight | None = None,
) -> Attack:
    """`ending` is the fight whose turn this attack ends."""
    blows = [
        attacks.declare(attacker, target, ctx.is_gm, weapon, modifier, switches=switches)
        for attacker, target in attacks.paired(attackers, targets)
    ]
    for attacker in attackers if not ctx.may_enter else ():
        equipping.require_owned(attacker, attacks.weapon_of(attacker, weapon).name)
    return await settle(ctx, work, await work.attacks.declare(blows), {}, ending)


async def settle(
    ctx: Context, work: Work, attack: Attack, chosen: Mapping[int, str], ending: Fight | None = None
) -> Attack:
    """Resolves what can be resolved. The last defence passes the turn that was waiting for it."""
    fights, cast = await work.fights.all(), await work.characters.by_ids(attack.ids, deleted_too=True)
    attack, action = attacks.answer(
        attack, cast, chosen, {each for fight in fights for each in fight.order.ids}, ctx.dice
    )
    waiting_on = attack.id if attack.at(Stage.WAITING) else None
    if ending := ending or next((each for each in fights if each.order.waiting_on == attack.id), None):
        ending = await work.fights.save(ending, ending.order.but(waiting_on=waiting_on))
    action = replace(action, id=work.journal.next_id()) if action.events else action
    await work.attacks.save(attack, settled_by=action.id)
    await work.record(action)
    if ending and not waiting_on:
        await pass_turn(ctx, work, ending)
    return attack


async def announce(ctx: Context, attack: Attack) -> None:
    try:
        await board.show(ctx, SubjectKind.ATTACK, attack.id)
    except DISCORD_FAILURES:  # with no card, nobody could ever answer it
        async with ctx.write() as work:
            await work.attacks.save((await work.attacks.get(attack.id)).called_off(attack.ids, as_target_too=True))
        ctx.reply.saved = any(blow.result for blow in attack.blows)
        raise
