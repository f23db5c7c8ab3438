"""What people do at the table. To add a move, write one function here: see `move` and `Play` in play.py."""

import json

from engine.characters.character import Status
from engine.combat.encounter import encounter_in
from tests.random_play.invariants import check_forgotten, money
from tests.random_play.play import COIN, FILES, SECRET, NothingToPick, move
from tests.samples import HARBOUR, game_file, like
from tests.snapshots import require_same, snapshot

NAMES = ["Mika", "Ren", "Ivo", "Tam", "Ogre", "Wolf", "Rat 1", "Rat 3"]
EFFECTS = ["Poison", "Bless", "Cursed"]

# Taps


@move(8)
async def tap_anything(play):
    person = play.anyone()
    # These would end the game. Moves of their own erase, and expect what follows.
    left_alone = ("table.erase", "privacy.forget", "setup.gms", "log.recap", "session.recap")
    controls = [pair for pair in play.controls(person) if not pair[1]["custom_id"].startswith(left_alone)]
    await play.tap(person, *play.pick(controls))


@move(2)
async def tap_a_gms_button(play):
    player = play.player()
    await play.tap(player, *play.pick(pair for pair in play.controls(player) if "(GM)" in pair[1].get("label", "")))


@move(1)
async def tap_an_old_card(play):
    await play.tap_any(play.anyone(), ("fight.", "attack.", "ask.", "offer", "clock.", "check."), latest=200)


# Undo


@move(4, reads_secrets=True)
async def gm_undoes(play):
    await play.confirm(play.gm, await play.use(play.gm, "undo"), "Undo 1", "Undo both", "Undo all")


@move(2)
async def player_undoes(play):
    player = play.player()
    await play.confirm(player, await play.use(player, "undo"), "Undo 1", "Undo both", "Undo all")


@move(4)
async def undo_or_redo_by_card(play):
    await play.tap_any(play.gm if play.chance(0.8) else play.player(), "undo")


@move(4)
async def undo_an_old_change(play):
    before = await snapshot(play.table)
    reply = await play.undo(play.gm, play.pick(play.action_ids[5:] or play.action_ids))
    reply = await play.confirm(play.gm, reply, "Undo both", "Undo all", "Delete")
    if "That changes nothing" in reply.all_text:
        require_same(before, await snapshot(play.table), "an undo said that it changed nothing")


# Fights


def _fight(play):
    """Return the fight in this step's channel."""
    return play.pick(filter(None, [encounter_in(play.state, play.channel.id)]))


def _fighter(play):
    fighter_ids = _fight(play).character_ids
    return play.character(lambda character: character.id in fighter_ids)


@move(6)
async def start_a_fight(play):
    if encounter_in(play.state, play.channel.id):
        raise NothingToPick
    npcs = [npc.name for npc in play.state.characters.values() if npc.is_npc and npc.status is Status.IN_PLAY]
    names = ["Everyone", *(name for name in npcs if SECRET not in name and play.chance(0.8))]
    card = await play.use(play.gm, "fight start", character=", ".join(names) if play.chance(0.9) else None)
    if play.chance(0.8):
        await play.confirm(play.gm, card, "Next")


@move(1)
async def end_the_fight(play):
    _fight(play)
    await play.use(play.gm, "fight end")


@move(3, reads_secrets=True)
async def move_a_fight_here(play):
    if encounter_in(play.state, play.channel.id):
        raise NothingToPick
    if encounter_in(play.state, play.private_thread.id):  # a GM would rightly give its names away
        raise NothingToPick
    await play.confirm(play.gm, await play.use(play.gm, "fight show"), "Move fight 1")


@move(2)
async def add_a_fighter(play):
    fighter_ids = _fight(play).character_ids
    if play.chance(0.3):
        await play.use(play.gm, "fight add", character="Door", initiative=play.number(1, 90), hit_points=5)
    else:
        await play.use(play.gm, "fight add", character=play.character(lambda other: other.id not in fighter_ids).name)


@move(2)
async def remove_a_fighter(play):
    await play.use(play.gm, "fight remove", character=_fighter(play).name)


@move(3)
async def set_a_fighter(play):
    options = {
        "initiative": play.number(1, 90),
        "reroll": True,
        "surprised": True,
        "cover": 2,
        "down": play.chance(0.6),
    }
    option = play.pick(options)
    await play.use(play.gm, "fight set", character=_fighter(play).name, **{option: options[option]})


@move(5)
async def pass_the_turn(play):
    await play.tap_any(play.gm, ("fight.next", "fight.done"), latest=60)


@move(3)
async def go_back_a_turn(play):
    await play.tap_any(play.gm, "fight.back", latest=60)


@move(6)
async def strike(play):
    await play.tap_any(play.gm, ("fight.strike", "fight.spread", "fight.pick"), latest=60)
    if play.chance(0.6) and play.controls(play.gm, "attack.answer", latest=2):
        await play.tap_any(play.gm, "attack.answer", latest=2)


@move(3)
async def attack(play):
    attacker = play.character()
    target = play.character(lambda character: character.id != attacker.id)
    person = play.gm if target.is_npc and play.chance(0.7) else play.player_of(attacker)
    await play.use(person, "attack", character=attacker.name, target=target.name)


@move(7)
async def answer_an_attack(play):
    if not play.controls(play.gm, ("attack.answer", "attack.counter"), latest=60):
        await play.use(play.gm, "attack", character=play.npc().name, target=play.player_character().name)
    await play.tap_any(play.gm if play.chance(0.8) else play.player(), ("attack.answer", "attack.counter"), latest=60)


@move(1)
async def set_a_defence(play):
    character = play.character()
    defence = play.pick(["Ask me", "My best"])
    await play.use(play.player_of(character), "defend", character=character.name, defence=defence)


@move(4)
async def damage(play):
    amount = play.pick([2, 7, 15, 40, "1d6"])
    await play.use(play.gm, "damage", character=play.names(), amount=amount, direct=play.chance(0.5))


@move(3)
async def heal(play):
    hurt = play.character(lambda character: character.has_sheet_loaded and character.is_hurt)
    await play.use(play.anyone(), "heal", character=hurt.name, amount=play.pick([1, 5, 50]))


@move(4)
async def add_an_effect(play):
    await play.use(
        play.gm,
        "effect add",
        name=play.pick(EFFECTS),
        character=play.names(),
        modifier=play.pick([None, 1, -1]),
        damage=play.pick([None, 3, "1d4"]),
        rounds=play.pick([None, 1, 2]),
    )


@move(1)
async def remove_an_effect(play):
    character = play.character(lambda character: character.has_sheet_loaded and character.parts.effects)
    await play.use(play.gm, "effect remove", name=play.pick(character.parts.effects), character=character.name)


@move(1)
async def rest(play):
    await play.use(play.gm, "downtime", time=play.pick(["8 hours", "3 days"]))


# Bags and sheets


def _holder(play):
    return "Party" if play.chance(0.25) else play.character().name


@move(3)
async def find_or_spend_money(play):
    amount, before = play.pick([5, 30, -5, -20]), await money(play)
    command = "bag add" if amount > 0 else "bag drop"
    await play.use(play.gm, command, item=f"{abs(amount)} {COIN}", character=_holder(play))
    assert await money(play) == before + (0 if play.was_refused else amount), "money is not conserved"


@move(5)
async def give_money(play):
    giver = play.character(lambda character: character.has_sheet_loaded and COIN in character.bag)
    amount = play.pick([giver.bag[COIN], play.number(1, giver.bag[COIN])])
    item, taker = (f"{amount} {COIN} split", "Everyone") if play.chance(0.2) else (f"{amount} {COIN}", _holder(play))
    person = play.gm if play.chance(0.5) else play.player_of(giver)
    await play.use(person, "bag give", item=item, to=taker, character=giver.name)


@move(1)
async def loot_a_group(play):
    await play.use(play.gm, "bag add", item=f"{play.number(1, 5)} {COIN} each", character="All Rat")
    taker = play.pick(["Party", play.player_character().name])
    asked = await play.use(play.gm, "bag give", item="everything", to=taker, character="All Rat")
    await play.confirm(play.gm, asked, "Leave them out")


@move(1)
async def take_from_the_party(play):
    amount = play.pick(range(1, play.state.party.bag.get(COIN, 0) + 1))
    await play.use(play.player(), "bag give", item=f"{amount} {COIN}", to=play.character().name, character="Party")


@move(2)
async def track(play):
    change, most = play.pick([(None, 6), (-2, None), (1, None), (3, 10)])
    await play.use(play.player(), "track", name="Arrows", change=change, max=most)


@move(2)
async def equip(play):
    character = play.character()
    item = play.pick([*play.game.items, "Whip"])
    await play.use(play.player_of(character), "character equip", item=item, character=character.name)


@move(1)
async def set_a_number(play):
    reply = await play.use(
        play.gm, "character set", character=play.character().name, trait=play.skill(), value=play.number(1, 2)
    )
    await play.confirm(play.gm, reply, *reply.labels[:1] if play.was_refused else ())


@move(1)
async def award(play):
    await play.use(play.gm, "award", **{play.pick(["points", "xp"]): play.pick([3, 20, -2])})


@move(2)
async def add_or_rename_an_own_skill(play):
    character = play.player_character()
    name, other = play.random.sample(["Knots", "Rigging", "Cookery"], 2)
    player, options = play.player_of(character), {"character": character.name, "name": name}
    if name in {trait.name for trait in character.traits}:
        await play.use(player, "character skill", rename=other, **options)
    else:
        attributes = {"attributes": "Mind, Dexterity"} if character.game.id == "chaos" else {}
        await play.use(player, "character skill", **attributes, **options)
        await play.use(play.gm, "effect add", name="Knack", modifier=1, on=name, character=character.name)


@move(1)
async def save_a_roll(play):
    await play.use(play.player(), "dice", expression=f"{play.number(1, 4)}d6", save="Maul", overwrite=True)


# Who is at the table


@move(1)
async def import_a_character(play):
    name = play.pick(NAMES)
    file = f"{name}.json", json.dumps(like(play.game.character, name=name)).encode()
    await play.use(play.player(), "character import", file=file)


@move(1)
async def make_a_character(play):
    await play.use(play.player(), "newchar", name=play.pick(NAMES), quick=play.chance(0.5))


@move(2)
async def add_npcs(play):
    model = play.npc().name if play.chance(0.3) else None
    await play.use(play.gm, "npc add", name=play.pick(["Rat", "Wolf", "Bat"]), count=play.number(1, 2), like=model)


@move(1)
async def remove_an_npc(play):
    await play.use(play.gm, "npc remove", name=play.npc().name)


@move(0.5)
async def keep_an_npc(play):
    await play.use(play.gm, "npc keep", character=play.npc().name)


@move(2)
async def rename(play):
    character = play.character()
    await play.use(play.player_of(character), "character rename", character=character.name, name=play.pick(NAMES))


@move(2)
async def write_private_notes(play):
    character = play.player_character()
    player = play.player_of(character)
    form = await play.use(player, "character about", character=character.name)
    if form.result.modal:
        await player.submit(form, "", "", play.pick(["", f"Written by {player.id % 1000}"]))


@move(2)
async def hand_over(play):
    await play.use(play.gm, "character give", character=play.character().name, user=play.player())


@move(1)
async def make_an_npc_of_a_character(play):
    await play.use(play.gm, "character give", character=play.player_character().name, npc=True)


@move(1)
async def load_a_bestiary(play):
    rows = f"name,{play.skill()}\n{play.pick(['Rat', 'Imp'])},{play.number(1, 2)}\nTroll,1"
    await play.use(play.gm, "character import", file=("beasts.csv", rows.encode()))


@move(1)
async def use_a_template(play):
    template = play.character(status=Status.TEMPLATE)
    name = f"{template.name} (template)" if play.chance(0.5) else template.name
    command, options = play.pick(
        [
            ("npc add", {"name": template.name}),
            ("npc remove", {"name": name}),
            ("sheet", {"character": name}),
            ("character equip", {"character": name, "item": play.pick(play.game.items)}),
        ]
    )
    await play.use(play.gm, command, **options)


@move(0.5)
async def gm_imports_a_character(play):
    file = "boss.json", json.dumps(like(play.game.character, name=play.pick(["Duke", "Baron"]))).encode()
    await play.confirm(play.gm, await play.use(play.gm, "character import", file=file), play.pick(["An NPC", "A temp"]))


@move(1)
async def delete_a_character(play):
    character = play.player_character()
    player = play.player_of(character)
    await play.confirm(player, await play.use(player, "character delete", character=character.name), "Delete")


@move(1)
async def retire(play):
    await play.use(play.gm, "character retire", character=play.player_character().name, dead=play.chance(0.5))


@move(2)
async def switch_characters(play):
    character = play.character(lambda character: not (character.is_npc or character.active))
    await play.use(play.player_of(character), "character use", character=character.name)


@move(1)
async def go_away(play):
    await play.use(play.player(), "character away")


@move(1)
async def move_to_the_other_table(play):
    character = play.player_character()
    player, gm = play.player_of(character).at(play.other_channel), play.gm.at(play.other_channel)
    await play.confirm(gm, await play.use(player, "character use", character=character.name), "Let them in")
    if play.chance(0.7):
        await play.use(gm, "undo")


@move(0.3)
async def forget_a_player(play):
    player = play.player()
    owned_ids = {one.id for one in play.state.characters.values() if one.owner_id == player.id}
    await play.confirm(player, await play.use(player, "privacy forget"), "Erase")
    await check_forgotten(play, player, owned_ids)
    play.outdated_ids.update(row.id for row in await play.table.rows("SELECT id FROM cards"))
    play.was_erased = True


# Rolls and the story


@move(3)
async def check(play):
    helped = play.player_character().name if play.chance(0.2) else None
    await play.use(play.player(), "check", skill=play.skill(), helping=helped, blind=play.chance(0.1))


@move(2)
async def ask(play):
    names, damage = play.pick([None, play.names()]), play.pick([None, 5, 40])
    await play.use(play.gm, "ask", skill=play.skill(), character=names, damage=damage, blind=play.chance(0.1))


@move(3)
async def answer_an_ask(play):
    await play.tap_any(play.player(), "ask.roll", latest=60)


@move(1)
async def roll_and_reveal(play):
    await play.use(play.gm, "roll", skill=play.skill(), character=play.character().name)
    if not play.was_refused:
        await play.use(play.gm, "reveal")


@move(1)
async def write_a_note(play):
    await play.use(play.anyone(), "note", text=f"Day {play.number(1, 99)}")


@move(2)
async def whisper(play):
    """Only Sam and the GM are ever sent the word that Alex must not read."""
    character = play.player_character()
    text = SECRET if character.owner_id == play.table.sam.id else "Psst"
    if play.chance(0.3):
        await play.use(play.player_of(character), "note", text=text, to="GM")
    elif play.chance(0.5):
        await play.use(play.gm, "note", text=text, to=character.reference)
    else:
        await play.use(play.gm, "roll", skill="1d20")
        await play.use(play.gm, "reveal", to=character.reference)
    await play.tap_any(play.table.alex.at(play.channel), "whisper.read")


@move(1)
async def nudge(play):
    await play.confirm(play.gm, await play.use(play.gm, "party"), "Nudge")


@move(1)
async def gm_saves_a_roll(play):
    await play.use(play.gm, "dice", expression=f"{play.number(1, 4)}d6", save="Trap", overwrite=True)
    await play.use(play.gm, play.pick(["character rolls", "party"]))


@move(2)
async def move_a_clock(play):
    await play.use(play.gm, "clock", name="Alarm", change=play.pick([1, 2, -1]), secret=play.chance(0.3))


@move(1)
async def mark_a_session(play):
    await play.use(play.gm, play.pick(["session start", "session end"]))


@move(2)
async def look_around(play):
    player = play.table.alex.at(play.channel)
    await play.use(player, play.pick(["log", "log", "party", "sheet", "luck", "character list", "fight show"]))
    command, option = play.pick([("undo", "change"), ("attack", "target"), ("log", "character"), ("bag give", "to")])
    play.suggested += await player.suggestions(command, option)


# A game file's actions and follow-ups


def _action(play):
    """Pick an action, with the options that it needs."""
    if play.game.id != "watch":
        raise NothingToPick
    return play.pick(
        [
            {"action": "brace"},
            {"action": "camp"},
            {"action": "rally"},
            {"action": "mend", "target": play.names()},
            {"action": "flare", "target": play.names()},
            {"action": "hold fast", "skill": "soul", "amount": play.pick(["2", "1d4"])},
        ]
    )


@move(6)
async def perform_an_action(play):
    options, character = _action(play), play.character()
    await play.use(play.player_of(character), "do", character=character.name, **options)


@move(1)
async def perform_an_action_together(play):
    await play.use(play.gm, "do", character=play.pick(["Everyone", "All Rat"]), **_action(play))


@move(1)
async def move_a_party_counter(play):
    _action(play)
    await play.use(play.anyone(), "track", name="Renown", character="Party", change=play.pick([-1, 2, 5]))


@move(1, is_secret=True)
async def perform_a_secret_action(play):
    await play.use(play.gm, "do", character=play.player_character().name, secret=True, action="brace")


@move(6)
async def follow_up_a_roll(play):
    await play.tap_any(play.anyone(), "check.after")


# Rules


@move(2)
async def change_a_house_rule(play):
    if play.game.id in FILES:
        raise NothingToPick
    command, options = play.pick(
        [
            ("house skill", {"name": "Sailing", "attribute": "agility"}),
            ("house weapon", {"name": "Whip", "skill": play.pick(["Sailing", "agility", "blade"]), "damage": 3}),
            ("house difficulty", {"name": "Grim", "value": play.number(2, 6)}),
            ("house remove", {"name": play.pick(["Sailing", "Whip", "Grim"])}),
        ]
    )
    await play.use(play.gm, command, **options)


@move(2)
async def replace_the_game(play):
    if play.game.id != "harbour":
        raise NothingToPick
    changes = play.pick(
        [
            (),
            ("8 + muscle", "4 + muscle"),
            ('Gossip = { attribute = "Wits",', 'Rumour = { aliases = ["Gossip"], attribute = "Wits",'),
            ("Health = {", 'Grit = { aliases = ["Health"],'),
            ("Gossip = {", "Rumour = {"),
            ("Health = {", "Grit = {"),
            ('Favours = { start = "1d4" }', 'Favours = { start = "1d4" }\nLuck = { max = "3" }'),
        ]
    )
    await play.confirm(play.gm, await play.use(play.gm, "game import", file=game_file(HARBOUR, *changes)), "Replace")


@move(0.5)
async def change_the_game_and_back(play):
    await play.use(play.gm, "setup", game=play.pick(["anime", "chaos", "2d6"]))
    await play.use(play.gm, "setup", game=play.game.id)


@move(0.5)
async def restart(play):
    play.transcript.append("the bot restarts")
    await play.table.restart()


@move(1.5)
async def set_a_character_aside(play):
    """Leave a character inactive and uncached, so that it is held with no sheet unless something live refers to it."""
    file = "new.json", json.dumps(like(play.game.character, name=f"Heir {play.number(1, 999)}")).encode()
    await play.use(play.player(), "character import", file=file)
    await restart(play)


# Secrets


@move(2, is_secret=True)
async def prepare_in_secret(play):
    name = f"{SECRET} {play.pick('ABCD')}"
    await play.use(play.gm, "npc add", name=name)
    await play.use(play.gm, "bag add", item=SECRET, character=name)
    await play.use(play.gm, "damage", character=name, amount=3)
    if play.chance(0.3):
        await play.use(play.gm, "undo")


@move(2, is_secret=True)
async def roll_in_secret(play):
    # A roll's consequences change an NPC's sheet at once, and a handover would rightly show its new numbers.
    roller = play.character(lambda character: not (character.is_npc and character.game.has_follow_ups))
    await play.use(play.gm, "roll", skill=play.skill(), character=roller.name, note=SECRET)


@move(2, is_secret=True)
async def write_in_secret(play):
    await play.use(play.gm, "note", text=SECRET, secret=True)
    await play.use(play.gm, "clock", name=SECRET, change=1, secret=True)


@move(1, is_secret=True)
async def play_a_secret_scene(play):
    gm = play.gm.at(play.private_thread)
    await play.use(gm, "npc add", name=f"{SECRET} guard", count=2)
    await play.use(gm, "fight start", character=f"All {SECRET} guard")
    await play.use(gm, "attack", character=f"{SECRET} guard 1", target=f"{SECRET} guard 2")
    await play.use(gm, play.pick(["fight end", "session start"]))
