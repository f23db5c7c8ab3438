from tests.samples import ORRIN


async def test_npcs_are_numbered_copied_whole_and_removed_together(duel):
    gm = duel.gm
    await gm.use("damage", character="mika", amount=5)
    await gm.use("npc add", name="Clone", count=2, like="mika")
    assert "Clone 3" in (await gm.use("npc add", name="Clone", strength="boss")).text
    sheet = await gm.sheet(character="clone 2")
    assert all(words in sheet for words in ("HP 25/25", "Blade 12", "Katana", "unknown to players"))
    assert (await gm.use("sheet", character="clone 2", public=True)).refused("stays secret")
    await gm.use("npc remove", name="All Clone · [3 NPCs]")
    assert "no NPCs" in (await gm.use("npc list")).text
    await gm.use("undo")
    assert "Clone 3 · HP 60/60" in (await gm.use("npc list")).text


async def test_players_learn_an_npcs_name_only_when_it_appears(duel):
    await duel.gm.use("npc add", name="Stranger")
    assert (await duel.alex.use("attack", target="Stranger")).refused("no character")
    card = await duel.gm.use("fight start", character="stranger")
    await duel.gm.use("character rename", character="stranger", name="The King")
    await duel.alex.tap(card, "Join")
    assert "Stranger · [NPC]" in await duel.alex.suggestions("attack", "target")
    assert "King" not in "".join([(await duel.alex.use("log")).text, *duel.alex.sees()])
    assert "The King attacks" in (await duel.gm.use("attack", target="mika", character="the king")).text


async def test_a_band_can_be_rolled_for_and_hurt_at_once(duel):
    await duel.gm.use("npc add", name="Rat", count=3)
    assert (await duel.gm.use("roll", skill="awareness", character="all rats")).text.startswith("3 NPCs · Awareness")
    hurt = await duel.gm.use("damage", character="All Rat", amount=5)
    assert (hurt.private, hurt.text.count("HP 10/14")) == (True, 3)


async def test_an_npc_named_in_a_side_scene_stays_there(duel):
    thread = duel.thread()
    for name in ("Assassin", "Stranger"):
        await duel.gm.use("npc add", name=name)
    card = await duel.gm.use("fight start", character="stranger")
    assert "Stranger · [NPC]" in await duel.alex.at(thread).suggestions("attack", "target")
    await duel.gm.use("character rename", character="stranger", name="The King")
    await duel.gm.at(thread).use("check", skill="wit", character="assassin", against="the king")
    await duel.gm.at(thread).use("damage", character="the king", amount=5)
    assert "Stranger · hurt" in card.text
    for person, knows in ((duel.sam, False), (duel.alex.at(thread), True)):
        seen = str([await person.suggestions("attack", "target"), (await person.use("log")).text])
        assert ("Assassin" in seen, "King" in seen) == (knows, knows)


async def test_a_public_commands_suggestions_hold_no_npc_numbers(duel):
    await duel.gm.use("npc add", name="Ogre")
    assert "%" not in str(await duel.gm.suggestions("check", "skill", "wit", character="ogre"))
    assert "Wit · [6 · 55%]" in await duel.gm.suggestions("roll", "skill", "wit", character="ogre")


async def test_all_a_bands_numbers_are_on_one_form(duel):
    form = await duel.gm.tap(await duel.gm.use("npc add", name="Rat", count=2), "Numbers")
    attributes, skills = form.blanks.values()
    refused = await duel.gm.submit(form, attributes, skills.replace("Hit Points 14", "Hit Pints 3"))
    assert refused.refused("Hit Pints")
    form = await duel.gm.tap(refused, "Put it right")
    await duel.gm.submit(
        form, attributes.replace("Luck 50", "Luck 9"), form.blanks["Skills"].replace("Pints", "Points")
    )
    sheet = await duel.gm.sheet(character="rat 2")
    assert all(words in sheet for words in ("HP 3/3", "Luck 9"))


async def test_a_d6_npcs_skills_follow_the_attributes_on_the_form(table):
    form = await table.gm.tap(await table.gm.use("npc add", name="Ogre", game="chaos"), "Numbers")
    await table.gm.submit(
        form,
        form.blanks["Attributes"].replace("Strength 3", "Strength 9"),
        form.blanks["Skills"].replace("Aim 3", "Aim 1"),
    )
    sheet = await table.gm.sheet(character="ogre")
    assert all(words in sheet for words in ("Strike 6", "Aim 1"))


async def test_a_template_is_unhurt_and_not_offered_for_play(duel):
    gm = duel.gm
    await gm.use("npc add", name="Guard", weapon="spear")
    await gm.use("damage", character="guard", amount=5)
    await gm.use("effect add", name="Dazed", character="guard")
    await gm.use("npc keep", character="guard")
    assert "Templates\nGuard" in (await gm.use("npc list")).text
    assert "Guard" not in str(
        [await gm.suggestions("check", "character"), await gm.suggestions("fight add", "character")]
    )
    assert (await gm.suggestions("npc add", "like"))[0] == "Guard · [template]"
    await gm.use("npc add", name="Guard", like="guard")
    sheet = await gm.sheet(character="Guard (NPC)")
    assert ("HP 14/14" in sheet, "Spear" in sheet, "Dazed" in sheet) == (True, True, False)
    await gm.tap(await gm.use("npc remove", name="Guard"), "Guard (NPC)")
    await gm.use("npc remove", name="Guard")
    assert "Guard" not in str(await gm.suggestions("npc add", "like"))


async def test_a_band_is_those_who_stand_and_the_end_of_a_fight_offers_to_clear_the_rest(brawl):
    gm = brawl.gm
    await gm.use("damage", character="all rat", amount=99)
    ended = await gm.use("fight end")
    await gm.use("npc add", name="Rat")
    assert (await gm.use("fight start", character="All Rat")).text.splitlines()[1:-1] == ["Rat 3 · unhurt"]
    assert (await brawl.alex.tap(ended, "Clear")).refused("GMs")
    await gm.tap(ended, "Clear")
    assert ((await gm.use("npc list")).text.count("Rat"), ended.labels) == (1, [])


async def test_d6_npcs_can_be_hurt_with_no_trace(table):
    await table.alex.bring(ORRIN)
    await table.gm.use("npc add", name="Spy", game="chaos")
    reply = await table.gm.use("damage", character="Orrin, Spy", amount=30)
    assert [message.ephemeral for message in reply.messages] == [True, False]
    seen = table.alex.sees()[-1] + (await table.alex.use("log")).text
    assert not any(word in seen for word in ("Spy", "Someone"))
    await table.gm.use("undo")
    assert ["Injury 0" in await table.gm.sheet(character=name) for name in ("orrin", "spy")] == [True, True]
    assert not any("Spy" in text or "Someone" in text for text in table.alex.sees())


async def test_npcs_from_a_numbered_name_take_the_next_free_numbers(duel):
    assert "Ghoul 1, Ghoul 2\n" in (await duel.gm.use("npc add", name="Ghoul 1", count=2)).text
    await duel.gm.use("npc keep", character="Ghoul 1")
    assert "Ghoul 1, Ghoul 3\n" in (await duel.gm.use("npc add", name="Ghoul 1", count=2)).text
    assert "Unit 731, Unit 732\n" in (await duel.gm.use("npc add", name="Unit 731", count=2)).text


async def test_a_new_npc_does_not_take_the_name_that_players_know_another_by(table):
    await table.gm.use("npc add", name="Guard", count=2)
    await table.gm.use("check", skill="wit", character="guard 2")
    await table.gm.use("character rename", character="guard 2", name="Assassin")
    assert "Guard 3" in (await table.gm.use("npc add", name="Guard")).text
