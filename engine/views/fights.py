"""Making the public views of fights and attacks."""

from collections.abc import Sequence

from engine.characters import effects
from engine.characters.character import Character
from engine.characters.choosing import listing
from engine.characters.party import Party
from engine.checks.offers import open_offer
from engine.combat import defences
from engine.combat.attack import Attack, Blow, Combatant, Result, awaited_attack
from engine.combat.encounter import Encounter, Turn
from engine.combat.order import Order
from engine.dice.rolls import modifier_total
from engine.journal.actions import Rolled
from engine.journal.event_text import describe_tick
from engine.journal.state import Scene
from engine.play.actions import actions_on_turn
from engine.play.follow_ups import OpenRoll
from engine.rules.fighting import Side, Verdict
from engine.text.names import Named
from engine.views.checks import follow_up_views
from engine.views.models import (
    AttackView,
    BlowView,
    FighterView,
    FightView,
    FollowUpView,
    OfferView,
    StepView,
    TargetView,
    TurnView,
)


def target_views(characters: Sequence[Character]) -> tuple[TargetView, ...]:
    """Return these characters under their public names, with the owner added where a name is shared."""
    listed = listing(characters, for_gm=False)
    return tuple(TargetView(entry.name, entry.about, id=entry.character.id) for entry in listed)


def fighter_views(order: Order) -> tuple[FighterView, ...]:
    """Return everyone in a fight, in this round's order."""
    up = {character.id for character in (*order.named_for(order.turn), *order.acting_while_down)}
    places = {member: index for index, place in enumerate(order.places) for member in place}
    has_begun = order.turn.character_id is not None
    return tuple(
        FighterView(
            name=character.public_name,
            place=places[character.id],
            health=character.health(in_public=True),
            is_down=character.is_down,
            is_up=character.id in up,
            is_surprised=order.is_surprised(character.id, order.turn.round),
            initiative=None if has_begun or character.is_npc else order.encounter.fighters[character.id].initiative,
            effects=tuple(effects.in_words(character, in_public=True)),
        )
        for character in order.listed
    )


def turn_view(order: Order, turn: Turn) -> TurnView:
    """Return the present turn, or one of the last few."""
    names = [character.public_name for character in order.named_for(turn)]
    ticks = [
        tuple(describe_tick(tick.event, order.characters[tick.character_id].public_name))
        for tick in turn.ticks
        if tick.character_id in order.characters
    ]
    return TurnView(round=turn.round, names=tuple(names), ticks=tuple(ticks))


def past_turn_view(scene: Scene, encounter: Encounter, turn: Turn) -> TurnView:
    """Return an earlier turn. If its fighter has gone since, it keeps the name that the channel knew them by."""
    order = Order.of(scene, encounter)
    gone = scene.state.characters.get(turn.character_id or 0)
    if gone and not order.named_for(turn):
        order = Order(encounter, {gone.id: gone.seen_from(*scene.actor.here)})
    return turn_view(order, turn)


def fight_view(scene: Scene, encounter: Encounter) -> FightView:
    """Return what the channel may see of a fight: its fighters, whose turn it is, and what they can do."""
    order = Order.of(scene, encounter)
    view = FightView(id=encounter.id, revision=encounter.revision, fighters=fighter_views(order), turn=None)
    if order.turn.character_id is None or not order.characters:
        return view
    foes, others = order.targets()
    first = order.acting[0] if order.acting else None
    gear = first.game.gear if first and not first.parts.is_stand_in else None
    weapons = gear.attacks(first.sheet) if gear and first else ()
    dropped = [weapon for character in order.acting for weapon in effects.dropped(character)]
    player = next((character for character in order.able if not character.is_npc), None)
    return FightView(
        id=view.id,
        revision=view.revision,
        fighters=view.fighters,
        turn=turn_view(order, order.turn),
        attackers=len(order.acting) if weapons else 0,
        weapon=weapons[0].name if weapons and first and not first.is_npc else "",
        dropped_weapon=dropped[0] if dropped else "",
        foes=target_views(foes),
        others=target_views(others),
        is_won=order.is_won,
        actor_id=player.id if player else 0,
        actions=tuple(Named(action.name, action.about) for action in actions_on_turn(player)) if player else (),
        has_npc_actions=any(npc.is_npc and npc.game.actions and not npc.parts.is_stand_in for npc in order.able),
        player_id=order.up[0].owner_id if order.up else None,
    )


def attack_follow_ups(
    attack: Attack, open_rolls: Sequence[OpenRoll], for_gms: bool = False
) -> tuple[FollowUpView, ...]:
    """Return what an attack's misses offer: in public, or else those that only GMs may know of."""
    views: list[FollowUpView] = []
    for roll in open_rolls:
        blow = attack.blows[roll.blow]
        suffix = f" ({blow.attacker.name}: {blow.strike.weapon.name} at {blow.target.name})"
        views += follow_up_views(roll, for_gms, suffix if len(attack.blows) > 1 else "")
    return tuple(views)


def attack_view(scene: Scene, attack: Attack, open_rolls: Sequence[OpenRoll] = ()) -> AttackView:
    """Return what the channel may see of an attack: its blows, the defences awaited, and its follow-ups."""
    targets = scene.characters(blow.target.id for blow in attack.waiting.values())
    waiting = [(blow, targets[blow.target.id]) for blow in attack.waiting.values() if blow.target.id in targets]
    first = attack.blows[0]
    standing = [(attack.blows[index], attack.result_of(index)) for index in attack.applied]
    # Whether a blow got through to an NPC is itself a clue to its numbers, so any hit can be undone.
    hits = [result for blow, result in standing if _changed_anything(blow, result)]
    hits += attack.followed_up.values()
    turn_of = [fight for fight in scene.state.live(Encounter) if awaited_attack(scene.state, fight) == attack]
    return AttackView(
        id=attack.id,
        blows=tuple(_blow_view(scene, attack, index) for index in range(len(attack.blows))),
        is_counter=first.strike.is_counter,
        switches=first.strike.switches,
        modifier=0 if first.attacker.is_npc else modifier_total(first.strike.modifiers),
        defences=tuple(dict.fromkeys(name for blow, target in waiting for name in defences.offered(blow, target))),
        about_defences=scene.state.table.settings.games[attack.game].about_defences,
        waiting_for=tuple(target.owner_id for _, target in waiting),
        may_counter=tuple(dict.fromkeys(_present_name(scene, blow.target) for blow in attack.open_counters.values())),
        has_secret_details=any(blow.attacker.is_npc or blow.target.is_npc for blow, _ in standing),
        undo_id=hits[-1].action_id if hits else None,
        follow_ups=attack_follow_ups(attack, open_rolls),
        offers=_offer_views(scene, standing),
        fight=fight_view(scene, turn_of[0]) if turn_of else None,
    )


def _changed_anything(blow: Blow, result: Result) -> bool:
    """Return whether a blow hurt someone, was botched, or changed the sheet of the player who struck it."""
    if result.victim is not None or result.verdict is Verdict.BOTCHED:
        return True
    return not blow.attacker.is_npc and any(step.kind in ("moved", "effect") for step in result.happenings)


def _present_name(scene: Scene, side: Combatant) -> str:
    """Return the name that an attack's card shows for one side of a blow."""
    character = scene.state.in_play(side.id)
    return side.name_to_show(character.name if character and not character.is_npc else None)


def _blow_view(scene: Scene, attack: Attack, index: int) -> BlowView:
    """Return what the channel may see of one blow of an attack, whether or not it has been answered."""
    blow, result = attack.blows[index], attack.result_of(index) if index in attack.results else None
    attacker, target = _present_name(scene, blow.attacker), _present_name(scene, blow.target)
    if result is None:
        weapon, is_waiting = blow.strike.weapon.name, index in attack.waiting
        return BlowView(attacker=attacker, target=target, weapon=weapon, is_waiting=is_waiting)
    victim = None if result.victim is None else blow.side(result.victim)
    return BlowView(
        attacker=attacker,
        target=target,
        weapon=blow.strike.weapon.name,
        is_undone=index not in attack.applied,
        verdict=result.verdict,
        victim=_present_name(scene, victim) if victim else "",
        victim_health=result.health,
        is_shrugged_off=victim is not None and victim.is_npc and result.health == "unhurt",
        steps=_public_steps(scene, attack, blow, result),
    )


def _public_steps(scene: Scene, attack: Attack, blow: Blow, result: Result) -> tuple[StepView, ...]:
    """Return the lines that say how a blow was worked out, with NPCs' numbers left out."""
    game = scene.state.table.settings.games[attack.game]
    fights, shared = game.fights, {counter.name for counter in game.blank.party_counters()}
    if fights is None:  # its game has lost its rules for fights since
        return ()
    steps = []
    for happening in result.happenings:
        # Working that is shown as formulas holds both sides' numbers.
        sides = list(Side) if happening.steps else [happening.side]
        if text := fights.describe_step(happening, any(blow.side(side).is_npc for side in sides)):
            is_the_partys = happening.kind in ("moved", "stopped") and happening.name in shared
            name = Party.name if is_the_partys else _present_name(scene, blow.side(happening.side))
            steps.append(StepView(name, text))
    return tuple(steps)


def _offer_views(scene: Scene, standing: Sequence[tuple[Blow, Result]]) -> tuple[OfferView, ...]:
    """Return the open offers that players' rolls in these blows have earned."""
    views = {}
    for blow, result in standing:
        for happening in result.happenings:
            character = scene.state.in_play(blow.side(happening.side).id)
            if not (happening.roll and character and character.has_sheet_loaded):
                continue
            rolled = Rolled(character, happening.roll)
            is_lucky = rolled.earns_offer or rolled.earns_xp
            if is_lucky and (offer := open_offer(scene.state, rolled, result.action_id or 0)):
                gain = f"+1 {offer.skill}" if offer.skill else f"{character.game.require_experience().EARNED} XP"
                views[offer.id] = OfferView(offer.id, character.public_name, gain)
    return tuple(views.values())
