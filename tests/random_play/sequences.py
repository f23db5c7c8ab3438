"""Checks that each play a fixed sequence in which two features meet, from whatever state the table is in."""

from cogs.combat.fights import MOVE_HERE
from engine.characters.character import Status
from engine.checks.asks import Ask
from engine.combat.encounter import encounter_in
from engine.journal.state import Scene
from engine.play.waiting import channels_of
from tests.random_play.invariants import fight_order, undo_as_gm
from tests.random_play.play import FILES, NothingToPick, move
from tests.samples import game_file
from tests.snapshots import read_tables, require_same, snapshot


async def _state(play):
    return (await read_tables(play.table))[0]


async def _number(play, character, name):
    return (await _state(play)).characters[character.id].sheet.numbers()[name]


async def _new_action_id(play, kind):
    return play.pick([row.id for row in await play.new_actions() if row.kind == kind][-1:])


def _watch_character(play):
    if play.game.id != "watch":
        raise NothingToPick
    return play.character(lambda character: character.active and not character.is_down)


@move(2)
async def check_that_an_effect_ticks_once_a_round(play):
    """A fighter who changes hands during their turn does not begin that turn again."""

    async def now():
        state = await _state(play)
        in_play = (one for one in state.characters.values() if one.status is Status.IN_PLAY and one.has_sheet_loaded)
        effect = play.pick(character.parts.effects[name] for character in in_play if name in character.parts.effects)
        order = fight_order(state, encounter_in(state, play.channel.id))
        return order.turn.round, any(name in fighter.parts.effects for fighter in order.up), effect.rounds

    async def pass_the_turn():
        await play.tap(play.gm, *play.pick(play.controls(play.gm, "fight.next", latest=1000)[-1:]))

    encounter = play.pick(filter(None, [encounter_in(play.state, play.channel.id)]))
    npc = play.character(lambda character: character.is_npc and character.id in encounter.character_ids)
    name = f"Chill {play.number(100, 999)}"
    await play.use(play.gm, "effect add", name=name, character=npc.name, rounds=9)
    for _ in encounter.character_ids:
        await pass_the_turn()
        first_round, is_up, turns_left = await now()
        if is_up:
            break
    else:
        return
    await play.use(play.gm, "character give", character=npc.name, user=play.player())
    if play.chance(0.3):
        await undo_as_gm(play, await _new_action_id(play, "handover"))
    for _ in encounter.character_ids:
        this_round, _, turns_left_now = await now()
        if this_round != first_round:
            return
        assert turns_left_now == turns_left, "an effect ticked twice in one round"
        await pass_the_turn()


@move(2)
async def check_that_a_secret_action_is_paid_for_once(play):
    """Its cost waits for the reveal, however often that is undone and made again."""
    character = _watch_character(play)
    before = await _number(play, character, "Oil")
    card = await play.use(play.gm, "do", character=character.name, action="mend", target=character.name, secret=True)
    if play.was_refused:
        return
    assert await _number(play, character, "Oil") == before, "a secret action was paid for before its reveal"
    message, reveal = card.find("Reveal")
    await play.tap(play.gm, message, reveal)
    if play.chance(0.5) and await undo_as_gm(play, await _new_action_id(play, "reveal")):
        assert await _number(play, character, "Oil") == before, "an undone reveal kept its cost"
    await play.tap(play.gm, message, reveal)
    assert await _number(play, character, "Oil") == before - 1, "a secret action was not paid for once"


@move(1)
async def check_that_an_undo_moves_no_counter_that_was_set_since(play):
    character = _watch_character(play)
    await play.use(play.gm, "do", character=character.name, action="camp")
    await play.use(play.gm, "track", character=character.name, name="strain", change=1)
    earlier_id = play.pick(row.id for row in (await play.new_actions())[-1:])
    await play.use(play.gm, "do", character=character.name, action="camp")
    await play.use(play.gm, "track", character=character.name, name="strain", change=3)
    before = await _number(play, character, "Strain")
    await undo_as_gm(play, earlier_id)
    assert await _number(play, character, "Strain") == before, "an undo moved a counter that was set since"


@move(1)
async def check_that_a_story_brings_what_waits(play):
    """A deleted channel's fight and ask go on where its story is continued, and an undo sends them back."""

    async def what_waits_in(channel):
        state = await _state(play)
        return bool(encounter_in(state, channel.id)), channel.id in channels_of(state, state.get(Ask, ask_id))

    character = play.character(lambda character: character.active and not character.is_down)
    old, new = (play.table.guild.create_text_channel(name) for name in ("old", "new"))
    await play.use(play.gm.at(old), "ask", skill=play.skill(), character=character.name)
    ask_id = await _new_action_id(play, "ask")
    await play.use(play.player_of(character).at(old), "check", skill=play.skill())
    await play.use(play.gm.at(old), "fight start", character=character.name)
    expected = await what_waits_in(old)
    play.table.env.backend.delete_channel(old.id)
    await play.table.env.settle()
    gm = play.gm.at(new)
    stories = await play.confirm(gm, await play.use(gm, "setup"), "Continue a story")
    card = await play.confirm(gm, stories, "Continue the story")
    if card is stories:  # other stories wait too
        return
    assert await what_waits_in(new) == expected, "a continued story left its fight or its ask behind"
    undone = await play.use(gm, "undo")
    assert await what_waits_in(new) == (False, False), "an undone story left its fight or its ask here"
    await play.confirm(gm, undone, "Redo")
    assert await what_waits_in(new) == expected, "a redone story left its fight or its ask behind"
    await play.use(gm, "fight end")


@move(1)
async def check_that_the_story_names_the_fallen(play):
    """Whoever goes down in a fight is named as it ends, whatever put them down and even if they have got up."""
    encounter = play.pick(filter(None, [encounter_in(play.state, play.channel.id)]))
    fighter = play.character(lambda character: character.id in encounter.character_ids and not character.is_down)
    name = fighter.seen_from(play.channel.id).public_name
    await play.use(play.gm, "damage", character=fighter.name, amount=999, direct=True)
    if not (await _state(play)).characters[fighter.id].is_down:
        return
    if play.chance(0.5):
        await play.use(play.gm, "heal", character=fighter.name, amount=999)
    await play.use(play.gm, "fight end")
    recap = (await (await play.use(play.gm, "log", recap=True)).file())[1].decode()
    ending = [line for line in recap.splitlines() if " is over**" in line][-1]
    assert name in ending, "the story left out someone who fell"


@move(1)
async def check_that_an_undo_gives_nobody_a_second_turn(play):
    """Undoing the turn's passing, with a handover that followed it, leaves the round as it was before."""

    async def yet_to_act():
        state = await _state(play)
        order = fight_order(state, encounter_in(state, play.channel.id))
        return order.turn.round, [one.name for one in order.listed if order.is_yet_to_act(one.id, order.turn)]

    encounter = play.pick(filter(None, [encounter_in(play.state, play.channel.id)]))
    npc = play.character(lambda character: character.is_npc and character.id in encounter.character_ids)
    await play.use(play.gm, "effect add", name=f"Chill {play.number(100, 999)}", character=npc.name, rounds=9)
    for _ in range(2 * len(encounter.character_ids)):
        before = await yet_to_act()
        await play.tap(play.gm, *play.pick(play.controls(play.gm, "fight.next", latest=1000)[-1:]))
        state = await _state(play)
        order = fight_order(state, encounter_in(state, play.channel.id))
        if before[0] and order.turn.round > 1 and npc.id in [fighter.id for fighter in order.acting]:
            await play.use(play.gm, "character give", character=npc.name, user=play.player())
            if await undo_as_gm(play, order.turn.action_id, "Undo both", "Undo all"):
                is_undone = (await _state(play)).in_play(npc.id)
                assert not is_undone or await yet_to_act() == before, "an undo changed who is yet to act"
            return


@move(1)
async def check_that_a_former_player_changes_nothing(play):
    """Whatever a player did to a character, they can't undo it once that character is another's."""
    character = play.character(lambda character: character.active)
    player = play.player_of(character)
    command, options = play.pick(
        [("bag add", {"item": "rope"}), ("track", {"name": "Arrows", "max": 9}), ("effect add", {"name": "Wet"})]
    )
    await play.use(player, command, **options)
    action_id = play.pick(row.id for row in (await play.new_actions())[:1])
    other = next(person for person in (play.table.alex, play.table.sam) if person.id != player.id)
    await play.use(play.gm, "character give", character=character.name, user=other)
    if not play.was_refused:
        await play.undo(player, action_id)
        assert play.was_refused, "a former player undid a change to a character"


@move(1)
async def check_that_back_skips_nobody_who_changed_hands(play):
    async def who_is_up():
        state = await _state(play)
        order = fight_order(state, encounter_in(state, play.channel.id))
        return order.turn.round, [fighter.name for fighter in order.acting]

    async def tap(address):
        await play.use(play.gm, "fight show")
        await play.tap(play.gm, *play.pick(play.controls(play.gm, address)[-1:]))

    encounter = play.pick(filter(None, [encounter_in(play.state, play.channel.id)]))
    before = await who_is_up()
    npc = play.character(lambda character: character.is_npc and before[1] == [character.name])
    if len(fight_order(play.state, encounter).place_of(npc.id)) > 1:
        raise NothingToPick
    await play.use(play.gm, "character give", character=npc.name, user=play.player())
    handover_id = await _new_action_id(play, "handover")
    if await who_is_up() != before:  # it had struck already
        return
    await tap("fight.next")
    if await undo_as_gm(play, handover_id):
        await tap("fight.back")
        assert play.was_refused or await who_is_up() == before, "Back skipped someone who had changed hands"


@move(1.5)
async def check_that_a_value_outlasts_a_lowered_maximum(play):
    """A counter that is moved while its maximum is low shows its old value once all of that is undone."""
    character = _watch_character(play)
    name, holder, maximum = play.pick([("Renown", "Party", "max = 10"), ("Strain", character.name, "max = 6")])
    await play.use(play.gm, "track", name=name, character=holder, change=5)
    before = await _number(play, character, name)
    file = game_file(FILES["watch"], f"{name} = {{ {maximum}", f"{name} = {{ max = 3")
    await play.confirm(play.gm, await play.use(play.gm, "game import", file=file), "Replace")
    game_ids = [row.id for row in await play.new_actions() if row.kind == "game"]
    action_ids = [play.pick(game_ids[:1])]  # any later one only fills in sheets
    for _ in range(play.number(1, 2)):
        await play.use(play.gm, "track", name=name, character=holder, change=-1)
        action_ids.append((await play.new_actions())[-1].id)
    for action_id in play.random.sample(action_ids, len(action_ids)):
        await undo_as_gm(play, action_id, "Undo both", "Undo all")
    assert await _number(play, character, name) == before, "a value past a lowered maximum was lost"


@move(1)
async def check_that_a_channel_comes_back_to_its_table(play):
    """A channel that becomes a table of its own and then returns finds the server's table, and its fight, as it was."""
    admin, before = play.table.admin, await snapshot(play.table)
    await play.confirm(admin, await play.use(admin, "setup", here=True), "Move it anyway")
    await play.use(admin, "fight end")
    await play.confirm(admin, await play.use(admin, "table erase"), "Erase everything")
    await play.confirm(admin, await play.use(admin, "setup", here=False), "Move it anyway")
    after = await snapshot(play.table)
    require_same(before["table 0"], after["table 0"], "a table changed while its channel was away")


@move(1)
async def check_that_the_recap_tells_what_stands_once(play):
    """An undone ask's answers are left out, and a secret that two channels were shown is told once."""

    async def times_told(words):
        reply = await play.use(play.table.gm, "log", recap=True)
        return 0 if play.was_refused else (await reply.file())[1].decode().count(words)

    character, dice = play.character(lambda character: character.active), f"1d{play.number(101, 999)}"
    gm = play.table.gm
    if play.chance(0.5):
        card = await play.use(gm, "ask", skill=dice, character=character.name)
        ask_id = await _new_action_id(play, "ask")
        await play.confirm(play.player_of(character).at(gm.channel), card, "Roll")
        assert not await undo_as_gm(play, ask_id) or not await times_told(dice), "the recap tells an undone ask"
    else:
        await play.use(gm, "roll", skill=dice)
        await play.use(gm, "reveal")
        once = await times_told(dice)
        await play.use(gm.at(play.thread), "reveal")
        assert await times_told(dice) == once, "the recap tells a secret twice"


@move(2)
async def check_that_back_never_goes_forward(play):
    play.pick(filter(None, [encounter_in(play.state, play.channel.id)]))
    await play.use(play.gm, "fight show")
    await play.tap(play.gm, *play.pick(play.controls(play.gm, "fight.back", latest=1)))
    assert all(row.kind != "turn" for row in await play.new_actions()), "Back passed the turn on"


@move(1)
async def check_that_a_private_fight_pings_nobody_into_its_thread(play):
    """That holds wherever else it has been since it began."""
    gm = play.table.gm.at(play.table.thread(private=True))
    elsewhere = play.table.gm.at(play.table.thread())
    await play.use(gm, "fight start", character="Everyone")
    fight = play.pick(filter(None, [encounter_in(await _state(play), gm.channel.id)]))
    offer = await play.use(elsewhere, "fight show")
    moved = await elsewhere.send_control(offer.messages[0], MOVE_HERE(fight.id))
    await play.confirm(elsewhere, moved, "Undo")
    await play.tap(gm, *play.pick(play.controls(gm, "fight.next")[-1:]))
    players = (play.table.alex, play.table.sam)
    assert not any(f"<@{player.id}>" in gm.newest().text for player in players), "a player was pinged into a thread"
    await play.use(gm, "fight end")


@move(1.5)
async def check_that_a_player_can_undo_what_they_are_offered(play):
    player = play.player()
    offered = await play.use(player, "undo")
    if offered.text.startswith("Undo which?"):
        await play.tap(player, *play.pick(offered.find(label) for label in offered.labels))
        assert not play.was_refused, "a player was offered an undo, and then refused it"


@move(0.5)
async def check_that_a_threads_session_leaves_its_channels_alone(play):
    gm, gm_aside = play.gm.at(play.table.channel), play.gm.at(play.thread)
    await play.use(gm, "session start")
    before = await gm.suggestions("log", "session")
    await play.use(gm_aside, play.pick(["session start", "session end"]), name="Cellar")
    assert await gm.suggestions("log", "session") == before, "a thread changed its channel's sessions"


@move(1)
async def check_that_a_handover_neither_costs_nor_gives_a_roll(play):
    async def yet_to_roll():
        state = await _state(play)
        return {one.name for one in state.get(Ask, ask_id).yet_to_roll(Scene(state, None, None, None, 0))}

    character = play.character(lambda character: character.is_present and not character.is_down)
    card = await play.use(play.gm, "ask", skill="1d6")
    ask_id = await _new_action_id(play, "ask")
    await play.confirm(play.player_of(character), card, "Roll")
    before = await yet_to_roll()
    if play.chance(0.5):
        await play.use(play.gm, "character give", character=character.reference, npc=True)
    await play.use(play.gm, "character give", character=character.name, user=play.player())
    assert await yet_to_roll() >= before - {character.name}, "a handover cost someone their roll"
    assert character.name in before or character.name not in await yet_to_roll(), "a handover gave a second roll"


@move(0.5)
async def check_that_an_undone_secret_leaves_the_log_of_whoever_was_whispered_it(play):
    character, clue = play.player_character(), f"Clue {play.number(100_000, 999_999)}"
    await play.use(play.gm, "house random-table", name="Clues", file=("clues.txt", f"{clue}\n{clue}".encode()))
    await play.use(play.gm, "draw", name="Clues", secret=True)
    draw_id = await _new_action_id(play, "draw")
    await play.use(play.gm, "reveal", to=character.reference)
    if await undo_as_gm(play, draw_id):
        log = await play.use(play.player_of(character), "log")
        assert clue not in log.all_text, "a withdrawn secret stayed in a player's log"


@move(1)
async def check_that_a_botch_neither_makes_nor_loses_a_weapon(play):
    if play.game.id != "anime":
        raise NothingToPick
    name, held, carried = f"Duellist {play.number(100, 999)}x", play.pick(["dagger", "staff"]), play.number(1, 2)
    await play.use(play.gm, "npc add", name=name, weapon=held, strength="boss")
    await play.use(play.gm, "npc add", name=f"Post for {name}", strength="weak")
    await play.use(play.gm, "bag add", item=f"{carried} Dagger", character=name)
    play.table.dice.load(5, 1)
    await play.use(play.gm, "attack", character=name, target=f"Post for {name}", weapon="dagger")
    play.table.dice.loaded.clear()
    if play.chance(0.5):
        await play.use(play.gm, "character equip", character=name, item="dagger")
    await play.use(play.gm, "downtime", time="1 minute", character=name)
    duellist = play.pick(one for one in (await _state(play)).characters.values() if one.name == name)
    daggers = duellist.bag.get("Dagger", 0) + (duellist.sheet.weapon == "Dagger")
    assert daggers == carried + (held == "dagger"), "a dropped weapon was doubled or lost"
