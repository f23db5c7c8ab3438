"""Undo, Back and Redo where blows, effects and turns meet, and what outlives a fight."""

import pytest

from tests.samples import FIGHTER, IDA, ORRIN, game_file, like
from tests.snapshots import require_same, snapshot
from tests.vigil import VIGIL


@pytest.fixture
async def ogre_up(table):
    """The Ogre has the turn, with a dagger. Then comes Ren, with 17 HP and nothing to lessen a blow."""
    await table.sam.bring(like(FIGHTER, name="Ren", armour=None, shield=None, skills={"hit points": 17}))
    await table.gm.use("npc add", name="Ogre", weapon="dagger")
    await table.gm.use("character equip", character="Ogre", item="Club", skill="blade", damage=7)
    await table.gm.use("character set", character="Ogre", trait="damage", value=0)
    table.dice.load(99, 1)
    await table.gm.tap(await table.gm.use("fight start", character="Ogre, Ren"), "Next")
    return table


async def hit_ren(table):
    await table.gm.tap(await table.gm.use("fight show"), "Ren")
    card = table.gm.newest()
    table.dice.load(50)
    await table.sam.tap(card, "No defence")
    return card


async def test_the_first_of_two_hits_is_undone_alone(ogre_up):
    first = await hit_ren(ogre_up)
    await ogre_up.gm.play("Next")
    await hit_ren(ogre_up)
    assert "Ren · HP 3/17 → 10/17" in (await ogre_up.gm.tap(first, "Undo")).text


async def test_a_hit_keeps_its_headline_and_its_undo_leaves_the_poison_that_overkilled(ogre_up):
    await ogre_up.gm.use("effect add", name="Poison", character="Ren", damage=15)
    card = await hit_ren(ogre_up)
    assert ("Ren: HP 10/17" in card.text, "HP 0/17" in await ogre_up.sam.sheet()) == (True, True)
    undone = await ogre_up.gm.tap(card, "Undo")
    assert "HP 2/17" in await ogre_up.sam.sheet()
    await ogre_up.gm.tap(undone, "Redo")
    assert "Ren: HP 10/17" in card.text


async def test_someone_with_no_sheet_remembers_overkill_until_they_are_healed(ogre_up):
    gm = ogre_up.gm
    await gm.use("fight add", character="Door", initiative=1, hit_points=17)
    first = await gm.use("damage", character="Door", amount=7)
    await gm.use("damage", character="Door", amount=15)
    undone = await gm.tap(first, "Undo")
    assert undone.text == "Undone\nDoor · damage 22 → 15"
    await gm.tap(undone, "Redo")
    assert (await gm.use("heal", character="Door", amount=3)).text.endswith("Door · HP 0/17, down → HP 3/17")


async def counterstrike(table):
    await table.gm.play("Ren")
    card = table.gm.newest()
    table.dice.load(30, 74)
    await table.sam.tap(card, "Counterstrike")
    return card


@pytest.mark.parametrize("order", [("Undo", "Back"), ("Back", "Undo")])
async def test_undoing_a_counterstrike_and_going_back_costs_no_turn_in_either_order(ogre_up, order):
    gm, before = ogre_up.gm, await snapshot(ogre_up)
    card = await counterstrike(ogre_up)
    assert "Round 2 · Ogre" in gm.newest().text
    for label in order:
        await gm.tap(card if label == "Undo" else await gm.use("fight show"), label)
    require_same(before, await snapshot(ogre_up), "something is left of the Counterstrike")
    await gm.tap(await gm.use("fight show"), "Next")
    assert "Round 1 · Ren" in gm.newest().text


async def test_one_counterstrike_answers_the_first_of_several_blows_and_is_not_offered_again(duel):
    gm = duel.gm
    await gm.use("npc add", name="Bandit", count=3, weapon="dagger")
    await gm.use("character set", character="Ren", trait="hit points", value=500)
    duel.dice.load(99, 1)
    await gm.tap(await gm.use("fight start", character="All Bandit, Ren"), "Next")
    await gm.use("attack", character="Bandit 3", target="Ren")
    later = gm.newest()
    await gm.use("attack", character="Bandit 1, Bandit 2", target="Ren")
    card = gm.newest()
    await duel.sam.tap(card, "Counterstrike")
    log = (await gm.use("log")).text
    assert (log.count("attacks Ren"), log.count("answer: Counterstrike")) == (2, 1)
    assert "Counterstrike" not in "".join(later.labels)


async def test_rest_ends_what_a_fight_left_behind_and_says_so(ogre_up):
    gm = ogre_up.gm
    await gm.use("effect add", name="Bless", character="Ren", modifier=5, rounds=1)
    await gm.use("effect add", name="Cursed", character="Ren", modifier=-5)
    await gm.use("fight set", character="Ren", down=True)
    await gm.use("fight end")
    assert "down" in (await ogre_up.sam.sheet()).lower()
    rested = await gm.use("downtime", time="3 months")
    assert ("Bless ends" in rested.text, "back up" in rested.text, "Cursed" in rested.text) == (True, True, False)
    sheet = await ogre_up.sam.sheet()
    assert ("Bless" in sheet, "down" in sheet.lower(), "Cursed" in sheet) == (False, False, True)


async def test_an_ask_that_fells_npcs_says_so_in_public_and_has_one_undo(brawl):
    brawl.dice.load(99, 99)
    reply = await brawl.gm.use("ask", skill="acrobatics", character="All Rat", damage=99)
    seen = next(text for text in brawl.sam.sees() if "Acrobatics" in text)
    assert (seen.count("down"), "14" in seen) == (2, False)
    assert "Rat 2 · HP 14/14 → 0/14" in reply.all_text
    undone = await brawl.gm.tap(reply, "Undo")
    assert undone.text.splitlines()[1:] == ["Rat 1 · HP 0/14 → 14/14", "Rat 2 · HP 0/14 → 14/14"]
    assert "down" not in "".join(brawl.sam.sees())


async def test_someone_who_is_down_is_not_asked_or_pinged(duel):
    await duel.gm.use("damage", character="Ren", amount=99)
    card = await duel.gm.use("ask", skill="wit")
    assert list(map(int, duel.pinged())) == [duel.alex.id]
    assert ("Yet to roll: Mika\n" in f"{card.text}\n", "down" in card.text) == (True, True)


async def test_a_private_threads_fight_pings_only_those_who_were_named_or_have_come(duel):
    thread = duel.thread(private=True)
    gm = duel.gm.at(thread)

    async def next_turn():
        await gm.tap(await gm.use("fight show"), "Next")
        return gm.newest().text

    duel.dice.load(90, 10)
    await gm.use("fight start", character="Everyone")
    assert ["<@" in await next_turn() for _ in range(2)] == [False, False]
    duel.env.backend.add_thread_member(thread.id, duel.alex.id)
    await duel.alex.at(thread).use("character equip", item="bow")
    assert f"<@{duel.alex.id}>" in await next_turn()
    await gm.use("fight remove", character="Ren")
    await gm.use("fight add", character="Ren")
    await gm.tap(await gm.use("fight show"), "Next")
    assert f"<@{duel.sam.id}>" in gm.newest().text


async def test_the_turn_passes_from_a_forgotten_player_and_back_does_not_return_to_them(brawl):
    await brawl.alex.tap(await brawl.alex.use("privacy forget"), "Erase")
    assert "Round 1 · Rat 1 and 2" in brawl.gm.newest().text
    await brawl.gm.play("Back")
    assert "Getting ready" in brawl.gm.newest().text


@pytest.mark.parametrize(("way", "shown"), [("Back", "Getting ready"), ("undo", "Round 1 · Rat 1 and 2")])
async def test_no_turn_goes_back_to_someone_who_left_and_rejoined_for_the_next_round(brawl, way, shown):
    gm = brawl.gm
    await gm.use("fight remove", character="Mika")
    await gm.use("fight add", character="Mika", initiative=1000)
    if way == "Back":
        await gm.tap(await gm.use("fight show"), "Back")
    else:
        [turn] = await brawl.rows("SELECT id FROM actions WHERE kind = 'turn' AND cause_id IS NOT NULL")
        await gm.use("undo", change=str(turn.id))
    assert shown in (await gm.use("fight show")).text


async def test_redo_brings_back_what_ended_because_a_fight_was_undone(duel):
    gm = duel.gm
    await gm.use("npc add", name="Rat")
    await gm.tap(await gm.use("fight start", character="Everyone, Rat"), "Next")
    await gm.use("fight add", character="Door", initiative=1)
    await gm.use("fight set", character="Ren", cover=20)
    await gm.use("attack", character="Rat", target="Ren")
    before = await snapshot(duel)
    [start] = await duel.rows("SELECT id FROM actions WHERE kind = 'fight'")
    reply = await gm.use("undo", change=str(start.id))
    for _ in range(2):
        assert "Cover" not in await duel.sam.sheet()
        reply = await gm.tap(reply, "Redo")
        require_same(before, await snapshot(duel), "Redo left something out")
        reply = await gm.tap(reply, "Undo")


async def test_cards_say_what_is_true(duel):
    gm = duel.gm
    await gm.use("award", xp=17, character="Mika")
    taken = (await gm.use("award", xp=-100, character="Mika")).text
    assert ("100" in taken, "17" in taken) == (False, True)
    await duel.person("Kim").bring(like(FIGHTER, name="Brann"))
    assert "Everyone" not in (await gm.use("roll", skill="wit", character="Mika, Ren")).text
    assert "no character called" not in (await duel.alex.use("character equip", item="bow", character="Brann")).text


async def test_a_refused_undo_names_the_character_whose_later_change_is_in_the_way(duel):
    await duel.alex.use("bag add", item="9 gold")
    gift = await duel.alex.use("bag give", item="9 gold", to="Ren")
    await duel.sam.use("bag drop", item="5 gold")
    assert (await duel.alex.tap(gift, "Undo")).refused("Ren: ")


async def test_the_changes_to_undo_name_fighters_and_attacks(brawl):
    gm = brawl.gm
    await gm.use("npc add", name="Imp")
    await gm.use("fight add", character="imp")
    await gm.use("npc remove", name="imp")
    await gm.use("fight remove", character="rat 2")
    await gm.use("attack", character="rat 1", target="ren")
    assert [change.partition(" #")[0] for change in await gm.suggestions("undo", "change")][:5] == [
        "Rat 1’s attack on Ren: made",
        "The fight: Rat 2 leaves",
        "Imp: deleted",
        "The fight: Imp joins",
        "The fight: Mika is up, in round 1",
    ]


async def test_undoing_an_attack_names_it_as_the_channel_knew_it(brawl):
    await brawl.gm.use("character rename", character="rat 1", name="The King")
    brawl.dice.load(80, 1)
    await brawl.gm.tap(await brawl.alex.play("Rat 1"), "Undo")
    seen = "\n".join(brawl.sam.sees())
    assert "Mika’s attack on Rat 1 · " in seen
    assert "King" not in seen


async def test_undoing_a_handover_with_the_turn_before_it_gives_nobody_a_second_turn(ogre_up):
    gm = ogre_up.gm
    await gm.use("effect add", name="Chill", character="ogre", rounds=9)
    while "Round 2 · Ogre" not in gm.newest().text:
        await gm.tap(await gm.use("fight show"), "Next")
    await gm.use("character give", character="ogre", user=ogre_up.sam)
    before = await snapshot(ogre_up)
    undone = await gm.tap(await gm.use("undo", change="ogre is up"), "Undo both")
    redone = await gm.tap(undone, "Redo")
    require_same(before, await snapshot(ogre_up), "Undo then Redo changed something")
    await gm.tap(redone, "Undo")
    await gm.tap(await gm.use("fight show"), "Next")
    assert "Round 2 · Ogre" in gm.newest().text


async def test_a_turn_that_follows_several_undone_ones_is_undone_to_the_turn_before_them_all(ogre_up):
    gm = ogre_up.gm
    await gm.use("effect add", name="Chill", character="ogre", rounds=9)
    while "Round 2 · Ogre" not in gm.newest().text:
        await gm.tap(await gm.use("fight show"), "Next")
    await gm.use("character give", character="ogre", user=ogre_up.sam)
    await gm.tap(await gm.use("undo", change="ogre is up"), "Undo both")
    await gm.tap(await gm.use("fight show"), "Back")
    before = await snapshot(ogre_up)
    await gm.tap(await gm.use("fight show"), "Next")
    await gm.tap(await gm.use("fight show"), "Back")
    require_same(before, await snapshot(ogre_up), "Back went to another turn")


async def test_back_gives_an_npc_whose_handover_was_undone_the_initiative_of_that_round(table):
    gm = table.gm
    await gm.use("game import", file=game_file(VIGIL))
    await table.alex.bring(IDA)
    await gm.use("setup", game="watch")
    await gm.use("npc add", name="Ogre")
    await gm.tap(await gm.use("fight start", character="Ida, Ogre"), "Next")
    await gm.use("fight set", character="ogre", initiative=-50)
    given = await gm.use("character give", character="ogre", user=table.sam)
    while "Round 2" not in gm.newest().text:
        await gm.tap(await gm.use("fight show"), "Next")
    await gm.tap(given, "Undo")
    await gm.tap(await gm.use("fight show"), "Back")
    [fight] = (await snapshot(table))["table 0"]["encounter"].values()
    assert (fight["turn"]["round"], fight["fighters"]["Ogre"]["initiative"]) == (1, -50)


@pytest.mark.parametrize("is_undone", [False, True])
async def test_back_returns_to_the_turn_of_a_fighter_who_has_changed_hands_since(ogre_up, is_undone):
    gm = ogre_up.gm
    if is_undone:
        given = await gm.use("character give", character="ogre", user=ogre_up.alex)
    await gm.tap(await gm.use("fight show"), "Next")
    await (gm.tap(given, "Undo") if is_undone else gm.use("character give", character="ogre", user=ogre_up.alex))
    for label, title in (("Back", "Round 1 · Ogre"), ("Next", "Round 1 · Ren"), ("Next", "Round 2 · Ogre")):
        await gm.tap(await gm.use("fight show"), label)
        assert title in gm.newest().text


async def test_a_handover_is_not_redone_with_a_tick_that_back_has_taken_back(ogre_up):
    gm = ogre_up.gm
    await gm.use("effect add", name="Burn", character="ogre", damage=2, rounds=2)
    for _ in range(2):
        await gm.tap(await gm.use("fight show"), "Next")
    undone = await gm.tap(await gm.use("character give", character="ogre", user=ogre_up.alex), "Undo")
    await gm.tap(await gm.use("fight show"), "Back")
    assert (await gm.tap(undone, "Redo")).refused("has changed since the handover")


async def wolves_against_orrin(table, initiative, count):
    await table.alex.bring(like(ORRIN, {"awareness": 5, "agility": 5}))
    await table.gm.use("npc add", name="Wolf", strength="weak", game="chaos", count=count)
    await table.gm.use("fight start", character="Orrin, Wolf")
    await table.gm.use("fight set", character="Orrin", initiative=initiative)
    await table.gm.use("fight show")
    await table.gm.play("Next")


async def test_the_list_of_changes_names_a_blows_target_first_though_its_attacker_changed_too(table):
    await wolves_against_orrin(table, initiative=99, count=1)
    table.dice.load(5, 5, 5, 4, 1, 2, 6, 5, 1, 2)
    await table.alex.play("Wolf")
    listed = "\n".join(await table.gm.suggestions("undo", "change"))
    assert "Wolf: attacked by Orrin, Injury" in listed
    assert "Orrin: attacking Wolf, Two turns" in (await table.gm.suggestions("undo", "change", "two"))[0]


async def test_a_groups_attack_is_listed_with_all_who_struck_and_its_card_follows_a_rename(table):
    await wolves_against_orrin(table, initiative=0, count=2)
    await table.gm.play("Orrin")
    await table.alex.use("character rename", name="Pike")
    card = await table.gm.use("fight show")
    assert ("How does Pike" in card.all_text, "Orrin" in card.all_text) == (True, False)
    table.dice.load(3, 4, 1, 2, 6, 6, 5, 3, 4, 6, 5, 1, 1, 2)
    await table.alex.play("Take it")
    assert "Pike: attacked by Wolf 1 and 2, Injury 0 → 7" in "".join(await table.gm.suggestions("undo", "change"))


async def test_back_is_refused_once_part_of_the_turns_attack_is_rolled(table):
    await wolves_against_orrin(table, initiative=0, count=2)
    await table.person("Kit").bring(like(ORRIN, name="Pike"))
    await table.gm.use("fight add", character="Pike", initiative=0)
    await table.gm.use("defend", character="Pike", defence="Evade")
    await table.gm.use("fight show")
    await table.gm.play("Spread")
    assert (await table.gm.play("Back")).refused("rolls always stand")


@pytest.mark.parametrize("leaving", ["character give", "fight remove"])
async def test_a_groups_turn_passes_when_the_last_who_stands_leaves_it(table, leaving):
    await wolves_against_orrin(table, initiative=0, count=2)
    await table.gm.use("damage", character="Wolf 1", amount=999, direct=True)
    await table.gm.use(leaving, character="Wolf 2", **({"user": table.sam} if "give" in leaving else {}))
    assert f"▶ {'Wolf 2' if 'give' in leaving else 'Orrin'}" in table.gm.newest().text


async def test_an_attack_that_was_called_off_stays_off_once_its_turn_is_taken_back(table):
    await wolves_against_orrin(table, initiative=99, count=1)
    await table.gm.play("Next")
    await table.gm.play("Orrin")
    await table.gm.play("Back")
    [call_off] = [value for label, value in (await table.gm.choices("undo", "change")).items() if "called off" in label]
    await table.gm.play("Back")
    assert "called off" not in "".join(await table.gm.suggestions("undo", "change"))
    assert (await table.gm.use("undo", change=call_off)).refused("gone back to before")
    assert "on again" not in (await table.gm.use("undo")).all_text


async def test_undoing_a_turn_calls_off_its_attack_and_redoing_it_brings_that_back(table):
    await wolves_against_orrin(table, initiative=99, count=1)
    await table.gm.play("Next")
    await table.gm.play("Orrin")
    attack = table.gm.newest()
    [turn] = [value for label, value in (await table.gm.choices("undo", "change")).items() if "Wolf is up" in label]
    undone = await table.gm.use("undo", change=turn)
    assert "Evade" not in attack.labels
    await table.gm.tap(undone, "Redo")
    assert "Evade" in table.gm.newest().labels
