"""What must be true after any sequence of moves.

`check_step` runs after every step. The checks that have to act, such as by undoing something, are moves.
"""

import json
import re

from pydantic_core import to_jsonable_python

from cogs.public.ask_card import GM_FOLLOW_UPS
from cogs.ui import board, posted_cards
from cogs.ui.addresses import FOLLOW_UP
from engine.actors import Actor
from engine.characters.character import Status
from engine.checks.asks import Ask
from engine.combat.attack import Attack, awaited_attack
from engine.combat.encounter import Encounter, encounter_in
from engine.combat.order import Order
from engine.dice.rolls import Roll
from engine.journal.edits import Delta
from storage import schema
from tests.playing import Posted, controls_of, markup_of
from tests.random_play import draws
from tests.random_play.play import COIN, MOVES, SECRET, NothingToPick, move
from tests.samples import HARBOUR, game_file
from tests.snapshots import read_tables, require_same, snapshot


async def check_step(play, states):
    """Check what needs no interaction. `states` are the server's tables, read afresh."""
    _check_cache(play, states)
    await _check_money(play)
    await draws.check_decks(play, states[0])
    for state in states:
        _check_characters(state)
    await _check_attacks(play, states[0])
    for encounter in states[0].live(Encounter):
        _check_fight(play, states[0], encounter)


# The cache


def _check_cache(play, states):
    server = play.table.env.bot.store.cache.server(play.table.guild.id)
    for state in states:
        if cached := server.tables.get(state.table.id):
            outlines = {character.id for character in state.characters.values() if not character.has_sheet_loaded}
            require_same(_in_full(cached, outlines), _in_full(state, outlines), "the cache differs from the database")


def _in_full(state, outlines):
    """Return all of a state as JSON, less the sheets that a fresh load leaves out."""
    characters = {
        character.id: [character.name, character.status, character.owner_id, character.active, character.place]
        if character.id in outlines
        else character.journal_fields() | {"whole sheet": character.sheet.model_dump_json()}
        for character in state.characters.values()
    }
    entities = {str(key): entity.model_dump() for key, entity in state.entities.items() if entity.is_live}
    table = state.table.journal_fields()
    return to_jsonable_python({"table": table, "order": list(characters), "characters": characters} | entities)


# Money


async def _purses(play):
    """Return the money of every party and character, deleted ones too, by id."""
    rows = await play.table.rows(
        "SELECT id, parts AS document FROM characters UNION ALL SELECT id, document FROM entities WHERE kind = 'party'"
    )
    return {row.id: json.loads(row.document).get("bag", {}).get(COIN, 0) for row in rows}


async def money(play):
    return sum((await _purses(play)).values())


async def _check_money(play):
    """All the money there is must have come from an action that stands, and that is neither a gift nor an undo."""
    rows = await play.table.rows(
        "SELECT character_id, delta, undone FROM lines JOIN actions ON actions.id = action_id "
        f"WHERE kind NOT IN ('gift', 'undo', 'redo') AND delta LIKE '%\"{COIN}\"%' AND NOT undone"
    )
    edits = [edit for row in rows for edit in Delta.model_validate_json(row.delta).edits if edit.path[-1] == COIN]
    found = sum((edit.after or 0) - (edit.before or 0) for edit in edits)
    purses = await _purses(play)
    if play.was_erased:
        play.unjournalled_money = sum(purses.values()) - found
    elif play.state:  # a copy of an NPC starts with what its model has
        characters = {row.id for row in await play.table.rows("SELECT id FROM characters")}
        play.unjournalled_money += sum(purses[new_id] for new_id in characters - play.counted_ids)
    play.counted_ids, play.was_erased = set(purses), False
    expected = found + play.unjournalled_money
    assert sum(purses.values()) == expected, f"money is not conserved\n  {sum(purses.values())} != {expected}"
    assert min(purses.values(), default=0) >= 0, "money is below 0"


# Characters and fights


def _check_characters(state):
    active = [character for character in state.characters.values() if character.active]
    assert len({character.owner_id for character in active}) == len(active), "a player has two active characters"
    assert all(character.owner_id for character in active), "an NPC is active"
    for character in (character for character in state.characters.values() if character.has_sheet_loaded):
        own_notes = (f"Written by {(character.owner_id or 0) % 1000}",)
        assert character.parts.notes in ((), own_notes), "a sheet holds another player's private notes"
    assert all(character.status is Status.IN_PLAY for character in active), "an active character is not in play"


async def _check_attacks(play, state):
    for attack in (attack for attack in state.live(Attack) if attack.turn_id and attack.waiting):
        turns = await play.table.rows(f"SELECT undone FROM actions WHERE id = {attack.turn_id}")
        assert not any(turn.undone for turn in turns), "an attack waits from a turn that has been taken back"


def fight_order(state, encounter):
    characters = filter(None, map(state.in_play, encounter.character_ids))
    return Order(encounter, {character.id: character for character in characters})


def _check_fight(play, state, encounter):
    order = fight_order(state, encounter)
    if encounter.turn.character_id:
        assert order.up or not order.characters, "the fight is stuck: nobody is up"
        sides = {character.is_npc for character in order.listed}
        standing = {character.is_npc for character in order.listed if not character.is_down}
        if len(sides) == 2 and order.up and not order.acting_while_down:
            assert order.is_won == (len(standing) < 2), "a fight is won when only one side stands, and only then"


@move(3)
async def check_that_the_fight_goes_on(play):
    """The GM can pass the turn from a card that is in the channel already."""
    encounter = encounter_in(play.state, play.channel.id)
    if not (encounter and fight_order(play.state, encounter).characters):
        raise NothingToPick
    if awaited_attack(play.state, encounter):
        await play.use(play.gm, "fight show")
    buttons = play.controls(play.gm, "fight.next", latest=1000)
    assert buttons, "the fight is stuck: no card has Next"
    await play.tap(play.gm, *buttons[-1])
    after = encounter_in((await read_tables(play.table))[0], play.channel.id)
    assert after.turn != encounter.turn, "the fight is stuck: Next did nothing"


# Cards


@move(6)
async def check_that_cards_are_true(play):
    """Drawing the card of a fight, an attack, an ask or a clock again changes nothing while it is in play."""
    app, state = play.table.env.bot, play.state
    in_play = {
        *(("fight", encounter.card_id()) for encounter in state.live(Encounter)),
        *(("attack", attack.id) for attack in state.live(Attack)),
        *(("ask", ask_id) for ask_id in sorted(ask.id for ask in state.live(Ask))[-3:]),
        *(("clock", clock.id) for clock in state.party.clocks.values()),
    }
    rows = await play.table.rows(f"SELECT * FROM cards WHERE NOT private AND channel_id = {play.channel.id}")
    row = play.pick(
        row for row in sorted(rows) if (row.kind, row.subject_id) in in_play and row.id not in play.outdated_ids
    )
    message = Posted(play.channel, play.gm.member, row.id)
    before, follow_ups = _as_shown(message), _follow_up_labels(message)
    viewer = Actor(0, 0, "", play.channel.id, 0, state.table, False, play.table.channel.id)
    await board._edit(app, viewer, posted_cards.track(app, viewer, await app.store.card_in(viewer, row.id)))
    # No card is edited just because a character has rolled again. A tap on a follow-up that this closed removes it.
    closed = follow_ups - _follow_up_labels(message)
    before["labels"] = [label for label in before["labels"] if label not in closed]
    require_same(before, _as_shown(message), f"a card of the kind {row.kind} is out of date")


@move(1)
async def check_that_cards_follow_the_rules(play):
    """Replacing a game, or undoing that, changes the numbers on cards, though it may change no sheet."""
    if play.game.id != "harbour":
        raise NothingToPick
    file = game_file(HARBOUR, "8 + muscle", f"{play.number(4, 12)} + muscle")
    await play.confirm(play.gm, await play.use(play.gm, "game import", file=file), "Replace")
    await check_that_cards_are_true(play)
    await undo_as_gm(play, play.pick(row.id for row in (await play.new_actions())[:1]))
    await check_that_cards_are_true(play)


def _follow_up_labels(message):
    addresses = FOLLOW_UP.name, GM_FOLLOW_UPS.name
    buttons = controls_of(message.messages[0])
    return {button["label"] for button in buttons if button["custom_id"].split(":")[0] in addresses}


def _as_shown(message):
    """Return a message's lines, less its pings, and its buttons."""
    lines = re.sub(r"<@\d+>\s*", "", message.all_text).splitlines()
    return {"lines": dict(enumerate(lines)), "labels": message.labels}


# Follow-ups


@move(3)
async def check_that_consequences_follow_the_roll(play):
    """Tally copies its hits to the sheet, so the sheet must have those of the roll that stands."""
    if play.game.id != "watch":
        raise NothingToPick
    character = play.character(lambda character: character.active)  # a fresh load leaves out other players' sheets
    card = await play.use(play.gm, "do", character=character.name, action="tally")
    if play.was_refused:
        return
    await play.confirm(play.gm, card, *play.random.sample(["Push", "Pull rank"], 2))
    [row] = await play.table.rows("SELECT roll FROM lines WHERE roll IS NOT NULL ORDER BY id DESC LIMIT 1")
    hits = Roll.model_validate_json(row.roll).total
    numbers = (await read_tables(play.table))[0].characters[character.id].sheet.numbers()
    assert (numbers["XP"], numbers["Guard"]) == (hits, min(hits, 3)), "consequences are those of an earlier roll"


@move(3)
async def check_that_a_save_does_the_damage_of_the_roll_that_stands(play):
    """An answer that is followed up between an Undo and a Redo of its ask can't bring back the old damage."""
    if play.game.id != "watch":
        raise NothingToPick
    character = play.player_character()
    card = await play.use(play.gm, "ask", skill=play.skill(), character=character.name, damage=1)
    if play.was_refused:
        return
    await play.confirm(play.player_of(character), card, "Roll")
    damage_ids = [row.id for row in await play.new_actions() if row.kind == "damage"]
    undo_id = await undo_as_gm(play, play.pick(damage_ids))
    await play.confirm(play.gm, card, "Push")
    if undo_id and any(row.kind == "follow-up" for row in await play.new_actions()):
        assert not await undo_as_gm(play, undo_id), "the damage of an earlier roll was redone"


# Undo


async def undo_as_gm(play, action_id, *agreements):
    """Undo an action as the GM. Returns the undo's own id, or None if nothing was done."""
    earlier = {row.id for row in await play.new_actions()}
    play.table.dice.reseed(0)  # an undo can pass a turn, and so roll an effect's damage
    await play.confirm(play.gm, await play.undo(play.gm, action_id), *agreements)
    undos = [row.id for row in await play.new_actions() if row.id not in earlier and row.kind in ("undo", "redo")]
    return undos[0] if undos else None


async def _redo(play, undo_ids, expected):
    for undo_id in reversed(undo_ids):
        assert await undo_as_gm(play, undo_id), "Redo was refused straight after Undo"
    require_same(expected, await snapshot(play.table), "Undo then Redo changed something")


async def _recent_changes(play):
    """Return the latest actions that stand and that changed something."""
    rows = await play.table.rows(
        "SELECT action_id FROM lines JOIN actions ON actions.id = action_id "
        "WHERE delta IS NOT NULL AND mode IS NULL AND NOT undone "
        "AND (import_id IS NULL OR kind != 'setup')"  # undoing the GM's own naming would end play
    )
    standing = {row.action_id for row in rows}
    return [action_id for action_id in play.action_ids if action_id in standing][-play.pick([2, 5, 30]) :]


@move(7)
async def check_undo_then_redo(play):
    before = await snapshot(play.table)
    if undo_id := await undo_as_gm(play, play.pick(await _recent_changes(play)), "Undo both", "Undo all", "Delete"):
        await _redo(play, [undo_id], before)


@move(10)
async def check_a_move_then_undo(play):
    """Undoing all that a move did leaves the table as it was, unless the move threw dice or erased something."""
    before = await snapshot(play.table)
    moves = [move for name, move in sorted(MOVES.items()) if move.is_ordinary and not name.startswith("check_")]
    await play.random.choices(moves, [move.weight for move in moves])[0].function(play)
    action_ids = [row.id for row in await play.new_actions()]
    lines = await play.table.rows(
        "SELECT action_id, kind, cause_id, channel_id, roll, mode FROM lines JOIN actions ON actions.id = action_id "
        f"WHERE action_id IN ({', '.join(map(str, [0, *action_ids]))})"
    )
    is_final = play.was_erased or any(line.roll or line.mode == "permanent" for line in lines)
    if is_final or any(line.channel_id != play.channel.id or line.kind in ("exchange", "draft") for line in lines):
        return
    following = {line.action_id for line in lines if line.cause_id in action_ids and line.kind != "redo"}
    for action_id in reversed([action_id for action_id in action_ids if action_id not in following]):
        await undo_as_gm(play, action_id, "Delete")
    require_same(before, await snapshot(play.table), "a move and its undo changed something")


@move(3)
async def check_undo_in_either_order(play):
    """Two actions are independent if each can be undone alone, in either order, and no turn is passed."""
    before, action_ids = await snapshot(play.table), await _recent_changes(play)
    causes = {row.cause_id for row in await play.table.rows("SELECT cause_id FROM actions WHERE kind = 'turn'")}
    action_ids = [action_id for action_id in action_ids if action_id not in causes]
    first = play.pick(action_ids)
    second = play.pick(action_id for action_id in action_ids if action_id != first)
    results = []
    for order in ((first, second), (second, first)):
        undo_ids = [undo_id for action_id in order if (undo_id := await undo_as_gm(play, action_id))]
        has_passed_a_turn = any(row.kind == "turn" for row in await play.new_actions())
        results.append(await snapshot(play.table))
        await _redo(play, undo_ids, before)
        if len(undo_ids) < 2 or has_passed_a_turn:
            return
    require_same(*results, "the order of two undos mattered")


@move(2)
async def check_that_damage_is_undone_under_a_new_maximum(play):
    if play.game.id != "harbour":
        raise NothingToPick
    character = play.character(lambda character: character.active and not character.is_down)
    file = game_file(HARBOUR, "8 + muscle", str(play.number(3, 6)))
    await play.confirm(play.gm, await play.use(play.gm, "game import", file=file), "Replace")
    await play.use(play.gm, "damage", character=character.name, amount=1, direct=True)
    damage_id = play.pick(row.id for row in await play.new_actions() if row.kind == "damage")
    assert await undo_as_gm(play, damage_id), "fresh damage could not be undone"


@move(1)
async def check_that_undoing_a_healed_hit_cancels_no_later_hit(play):
    character = play.character(lambda character: character.active and not (character.is_hurt or character.is_down))
    await play.use(play.gm, "damage", character=character.name, amount=1, direct=True)
    first_id = play.pick(row.id for row in await play.new_actions() if row.kind == "damage")
    if not (await read_tables(play.table))[0].characters[character.id].is_hurt:  # a counter took the hit
        return
    await play.use(play.gm, "heal", character=character.name, amount=5)
    await play.use(play.gm, "damage", character=character.name, amount=1, direct=True)
    before = (await read_tables(play.table))[0].characters[character.id]
    await undo_as_gm(play, first_id, "Undo both")  # "Undo all" would rightly take the later hit too
    after = (await read_tables(play.table))[0].characters[character.id]
    assert after.is_hurt >= before.is_hurt, "undoing a hit that was healed cancelled a later one"


@move(2)
async def check_that_undoing_renames_loses_nothing(play):
    """However an old name comes, goes or is reused, undoing each version leaves every sheet showing what it did."""
    if play.game.id != "harbour":
        raise NothingToPick

    async def shown():
        characters = (await read_tables(play.table))[0].characters.values()
        with_sheets = (one for one in characters if one.has_sheet_loaded and not one.parts.is_stand_in)
        return {character.id: character.sheet.numbers() for character in with_sheets}

    await play.confirm(play.gm, await play.use(play.gm, "game import", file=game_file(HARBOUR)), "Replace")
    before = await shown()
    names = {"Gossip": f"Rumour {play.number(1, 999)}", "Health": f"Grit {play.number(1, 999)}"}
    for has_aliases in play.random.sample([True, False], 2):
        text = HARBOUR
        for old, new in names.items():
            text = text.replace(f"{old} = {{", f'"{new}" = {{' + (f' aliases = "{old}",' if has_aliases else ""))
        await play.confirm(play.gm, await play.use(play.gm, "game import", file=game_file(text)), "Replace")
    text = text.replace(' aliases = "Health",', "").replace("[counters]", "[counters]\nHealth = { start = 1 }")
    await play.confirm(play.gm, await play.use(play.gm, "game import", file=game_file(text)), "Replace")
    rows = await play.table.rows("SELECT action_id FROM lines WHERE delta LIKE '%game_files%' ORDER BY id DESC LIMIT 3")
    for row in rows:
        assert await undo_as_gm(play, row.action_id), "a rename could not be undone"
    require_same(before, await shown(), "undoing a rename lost a value")


async def _hand_over(play, npc):
    """Give an NPC to a player, and return the id of that action."""
    await play.use(play.gm, "character give", character=npc.name, user=play.player())
    return play.pick(row.id for row in await play.new_actions() if row.kind == "handover")


async def _money_in_play(play):
    characters = (await read_tables(play.table))[0].characters.values()
    purses = await _purses(play)
    return sum(purses[character.id] for character in characters if character.status is Status.IN_PLAY)


@move(2)
async def check_that_redoing_a_handover_loses_nothing(play):
    npc = play.npc()
    if undo_id := await undo_as_gm(play, await _hand_over(play, npc)):
        await play.use(play.gm, "bag add", item=f"3 {COIN}", character=npc.name)
        before = await _money_in_play(play)
        await undo_as_gm(play, undo_id)
        assert await _money_in_play(play) == before, "redoing a handover lost what the NPC had gained since"


@move(2)
async def check_that_undoing_a_handover_keeps_the_turn(play):
    async def is_up(or_waits_for_its_group=False):
        state = (await read_tables(play.table))[0]
        order = fight_order(state, encounter_in(state, play.channel.id))
        if or_waits_for_its_group and len(order.place_of(npc.id)) > 1 and order.is_yet_to_act(npc.id, order.turn):
            return True
        return any(character.name == npc.name and not character.is_down for character in order.up)

    encounter = play.pick(filter(None, [encounter_in(play.state, play.channel.id)]))
    npc = play.character(lambda character: character.is_npc and character.id in encounter.character_ids)
    handover_id = await _hand_over(play, npc)
    for _ in encounter.character_ids:
        if await is_up():
            await undo_as_gm(play, handover_id)
            assert await is_up(or_waits_for_its_group=True), "undoing a handover cost that character the turn"
            return
        await play.tap(play.gm, *play.pick(play.controls(play.gm, "fight.next", latest=1000)[-1:]))


# Erasure


async def check_forgotten(play, player, character_ids):
    """Nothing that is stored holds a forgotten player's id, or a roll in an attack that their characters were in."""
    for name in schema.metadata.tables:
        for row in await play.table.rows(f"SELECT * FROM {name}"):
            assert str(player.id) not in str(row), f"a forgotten player is still in {name}\n  {str(row)[:600]}"
    for row in await play.table.rows("SELECT id, document FROM entities WHERE kind = 'attack'"):
        attack = Attack.model_validate_json(row.document)
        changes = await play.table.rows(f"SELECT delta FROM lines WHERE entity = 'attack' AND entity_id = {row.id}")
        if all({blow.attacker.id, blow.target.id} & character_ids for blow in attack.blows):
            assert "throws" not in f"{row.document}{changes}", "a forgotten player's roll is still in an attack"


# Export


@move(0.7, reads_secrets=True)
async def check_export_then_import(play):
    """Play goes on at the imported table, so that later moves undo imported changes."""
    gm, before = play.table.gm, await snapshot(play.table)
    file = await (await play.use(gm, "table export")).file()
    await play.confirm(gm, await play.use(gm, "table erase"), "Erase everything")
    play.was_erased = True
    await play.use(gm, "table import", file=file)
    assert not play.was_refused, "an export was refused on import"
    require_same(before, await snapshot(play.table), "an export imported as a different table")


# Secrets


@move(1)
async def check_that_an_undone_reveal_names_nobody(play):
    name = f"Lurker {play.number(100, 999)}"
    await play.use(play.gm, "npc add", name=name)
    if play.was_refused:
        return
    card = await play.use(play.gm, "roll", skill=play.skill(), character=name)
    await play.confirm(play.gm, card, "Reveal")
    reveal_id = play.pick(row.id for row in await play.new_actions() if row.kind == "reveal")
    if await undo_as_gm(play, reveal_id):
        assert name not in "\n".join(play.table.alex.at(play.channel).sees()), "an undone reveal names its NPC"


@move(1)
async def check_that_a_tap_gives_away_no_new_name(play):
    disguise, name = (f"{stem} {play.number(100, 999)}" for stem in ("Pedlar", "Fiend"))
    await play.use(play.gm, "npc add", name=disguise)
    is_met = play.chance(0.5)
    card = await play.use(play.gm, "check" if is_met else "roll", skill=play.skill(), character=disguise)
    if play.was_refused:
        return
    await play.use(play.gm, "character rename", character=disguise, name=name)
    if not is_met:
        await play.confirm(play.gm, card, "Reveal")
        assert name not in "\n".join(play.table.alex.at(play.channel).sees()), "a tap gave away an unmet NPC's new name"
        return
    gm = play.table.gm.at(play.pick([play.table.channel, play.thread]))
    await play.confirm(gm, await play.use(gm, "roll", skill=play.skill(), character=name), "Reveal")
    assert name not in "\n".join(play.table.alex.at(gm.channel).sees()), "a tap gave away a renamed NPC's name"


def seen_by_a_player(play):
    """Return every line that Alex can read, less ids and times. Fails if any holds a secret."""
    lines = list(play.suggested)
    for channel in (play.table.channel, play.thread):
        for message in channel.history(viewer=play.table.alex.member):
            lines += [*markup_of(message).splitlines(), *map(json.dumps, controls_of(message))]
    leaks = [line for line in lines if SECRET.lower() in line.lower()]
    assert not leaks, f"a player read a secret\n  {leaks[0]}"
    return [re.sub(r"\d{10,}|#a?\d{1,4}\b", "ID", line) for line in lines]
