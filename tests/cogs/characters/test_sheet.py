"""The buttons, menus and forms on a character's sheet."""

import re
from itertools import product

import pytest

from engine.games import STARTERS
from tests import vigil
from tests.playing import controls_of, pdf_text, text_of
from tests.samples import FIGHTER, GAME_FILES, HARBOUR, IDA, MIKA, ODA, game_file, like


@pytest.fixture
async def table(table):
    await table.alex.bring(like(FIGHTER, points={"extra": 5}))
    await table.sam.bring(like(MIKA, name="Ren"))
    return table


def answer(reply):
    """Return the text that followed the redrawn sheet."""
    return text_of(reply.messages[-1])


def options_of(reply, prompt):
    return {option["label"]: option["value"] for option in reply.find(prompt)[1]["options"]}


def form_options(form, label):
    [field] = [field for field in form.result.modal["components"] if field["label"] == label]
    return {option["label"]: option["value"] for option in field["component"]["options"]}


async def test_a_check_takes_a_modifier_an_opponent_and_a_note(table):
    alex = table.alex

    async def check(*values):
        page = await alex.pick(await alex.open_sheet("Skills"), "Roll Intuition", "Touchy Stuff")
        return await alex.fill(page, "Modifier", *values)

    table.dice.load(75)
    await check("very difficult", "+10", "", "the vault door")
    assert "Mika · Touchy Stuff · Very Difficult" in alex.newest().text
    assert all(words in alex.newest().text for words in ("needed below 37", "the vault door"))
    assert "Ren" in answer(await check("", "", "ren", ""))
    assert (await check("", "lots", "", "")).refused("A modifier must be a whole number")
    assert (await check("", "5000", "", "")).refused("A modifier must be from")


async def test_two_traits_are_added_together_in_a_game_that_does_so(table):
    await table.gm.use("game import", file=game_file(GAME_FILES["watch"]))
    player = table.person("Kim")
    await player.use("newchar", name="Pim", game="watch", quick=True)
    page = await player.open_sheet("Skills")
    first, second, *_ = options_of(page, "Roll")
    page = await player.pick(await player.pick(page, "Roll", first), "Add a second", second)
    await player.pick(page, "How hard", next(iter(options_of(page, "How hard").values())))
    assert player.newest().text.startswith(f"Pim · {first} + {second}")


async def test_every_entry_of_the_difficulty_menu_rolls_what_it_says(table):
    await table.gm.use("game import", file=game_file(HARBOUR))
    await table.admin.bring(ODA)
    for entry in ("Easy", "Even", "Hard", "Edge"):
        page = await table.admin.pick(await table.admin.open_sheet("Skills"), "Roll", "Small Boats")
        [label] = [label for label, value in options_of(page, "How hard").items() if value == entry]
        await table.admin.pick(page, "How hard", entry)
        assert entry in table.alex.newest().text
        assert f"{label.rpartition(' · ')[2]} chance" in table.alex.newest().text


async def test_the_menus_reach_every_trait_of_a_large_game(table):
    skills = "".join(f"\nLore{first}{second} = {{}}" for first in "abcdefghij" for second in "abcdefghijkl")
    await table.gm.use("game import", file=game_file(HARBOUR, "[skills]", f"[skills]{skills}"))
    await table.admin.bring(ODA)
    page, offered = await table.admin.open_sheet("Skills"), set()
    while True:
        offered |= {option["value"] for menu in controls_of(page.messages[0]) for option in menu.get("options", ())}
        if "Next" not in page.labels:
            break
        page = await table.admin.tap(page, "Next")
    assert len({name for name in offered if name.startswith("Lore")}) == 120
    assert {"Brawl", "Wits"} <= offered


async def test_an_action_is_picked_on_the_first_page_which_then_shows_its_result(table):
    await vigil.teach(table)
    await table.alex.bring(IDA)
    page = await table.alex.use("sheet")
    before = page.text
    page = await table.alex.pick(page, "Actions", "Brace")
    assert table.sam.newest().text.startswith("Ida · Brace")
    assert before != page.text == (await table.alex.use("sheet")).text
    form = await table.alex.pick(page, "Actions", "Mend")
    before = page.text
    assert "Ida · Mend → Ida" in answer(await table.alex.submit(form, [await table.reference("Ida")]))
    assert before != page.text == (await table.alex.use("sheet")).text


async def test_a_long_list_of_actions_has_a_page_of_its_own(table):
    pairs = product("abcdef", "abcde")
    actions = "".join(f"\nStance{first}{second} = {{ change = {{ Guard = 1 }} }}" for first, second in pairs)
    await vigil.teach(table, "[actions]", f"[actions]{actions}")
    await table.alex.bring(IDA)
    page = await table.alex.open_sheet("Actions")
    await table.alex.pick(page, "Use Stance", "Stancefe")
    assert table.sam.newest().text.startswith("Ida · Stancefe")


async def test_counters_are_made_changed_and_removed(table):
    alex = table.alex
    page = await alex.fill(await alex.open_sheet("Counters"), "New counter", "Arrows: fire", "20", "")
    page = await alex.tap(page, "−")
    assert "Arrows: fire 19/20" in page.labels
    assert "20/20 → 19/20" in table.sam.newest().text
    table.dice.load(4)
    page = await alex.fill(page, "Arrows", "-1d6", "30")
    assert "Arrows: fire 15/30" in page.labels
    page = await alex.fill(page, "New counter", "Stress", "6", "0")
    assert "Stress 0/6" in page.labels
    assert (await alex.fill(page, "New counter", "stress", "", "3")).refused("already has a counter called Stress")
    assert (await alex.fill(page, "New counter", "Luck points", "3", "4")).refused("from 0 to 3")
    assert "Stress 0/6" not in (await alex.pick(page, "Remove", "Stress")).labels


async def test_a_refused_tap_on_an_outdated_page_redraws_it(table):
    alex = table.alex
    await alex.use("track", name="Arrows", max=20)
    page = await alex.open_sheet("Counters")
    await table.gm.use("track", name="Arrows", change=-20, character="Mika")
    page = await alex.tap(page, "−")
    assert page.refused("is at 0")
    assert "Arrows 0/20" in page.labels
    await alex.use("track", name="Arrows", remove=True)
    page = await alex.tap(page, "+")
    assert page.refused("no longer on the sheet")
    assert "+" not in page.labels
    assert "Arrows" not in await alex.sheet()


async def test_a_counter_on_a_later_page_keeps_that_page_open(table):
    for letter in "ABCDEFG":
        await table.alex.use("track", name=f'"Slot {letter}"', change=1)
    page = await table.alex.tap(await table.alex.open_sheet("Counters", "Next"), "+")
    assert [label for label in page.labels if label.startswith("Slot")] == ["Slot F 2", "Slot G 1"]


async def test_the_partys_counters_are_on_the_page_too(table):
    await table.gm.use("game import", file=game_file(HARBOUR + "\n[party]\nHeat = { max = 9, start = 2 }\n"))
    await table.admin.bring(ODA)
    page = await table.admin.open_sheet("Counters")
    plus = [button for button in controls_of(page.messages[0]) if button.get("label") == "+"][-1]
    assert "Party Heat 3/9" in (await table.admin.send_control(page.messages[0], plus["custom_id"])).labels


@pytest.mark.parametrize("starter", STARTERS)
@pytest.mark.slow
async def test_every_page_opens_and_every_counter_moves_in_a_starter_game(table, starter):
    await table.gm.use("setup", game=starter)
    player = table.person("Kim")
    await player.use("newchar", name="Pim", quick=True)
    for path in (("Skills",), ("Story",), ("Bag", "Party bag"), ("More", "Saved rolls"), ("More", "Switch")):
        assert (await player.open_sheet(*path)).text.startswith("Pim")
    page = await player.open_sheet("Counters")
    for button in controls_of(page.messages[0]):
        if button.get("label") in ("−", "+"):
            reply = answer(await player.send_control(page.messages[0], button["custom_id"]))
            assert any(words in reply for words in ("→", "is at 0", "Nothing has changed")), reply


async def test_items_are_added_dropped_given_and_taken(table):
    alex, sam = table.alex, table.sam
    page = await alex.fill(await alex.open_sheet("Bag"), "Add", '1,200 gold\n"10 foot pole", 3 torches\n')
    assert "gold ×1,200\n10 foot pole ×1\ntorches ×3" in page.text
    page = await alex.fill(page, "Drop", ["torches"], "All")
    assert "torches" not in page.text
    assert (await alex.fill(page, "Drop", ["gold"], "some")).refused("The amount must be a whole number")

    form = await alex.tap(page, "Give")
    recipients = form_options(form, "To")
    assert list(recipients) == ["Ren", "Party bag"]
    page = await alex.submit(form, ["10 foot pole"], [recipients["Ren"]], "1")
    page = await alex.fill(page, "Give", ["gold"], [recipients["Party bag"]], "1,000")
    assert page.text.endswith("gold ×200")

    party_page = await sam.fill(await sam.open_sheet("Bag", "Party bag"), "Take", ["gold"], "400")
    assert party_page.text == "Ren · Party bag\ngold ×600"
    assert "10 foot pole ×1\ngold ×400" in (await sam.tap(party_page, "Bag")).text


async def test_a_large_party_is_given_to_by_name(table):
    for number in range(24):
        await table.person(f"player{number}").bring(like(MIKA, name=f"Extra {number}"))
    await table.alex.use("bag add", item="rope")
    await table.alex.fill(await table.alex.open_sheet("Bag"), "Give", ["rope"], "extra 23", "1")
    assert "Mika gives rope ×1 to Extra 23" in table.sam.newest().text


async def test_equipment_is_changed_from_the_bag_page(table):
    page = await table.alex.open_sheet("Bag", "Equipment")
    [menu] = [menu for menu in controls_of(page.messages[0]) if "Dagger" in str(menu.get("options"))]
    page = await table.alex.pick(page, menu["placeholder"], "Dagger")
    assert "In use: Dagger" in page.text
    assert "Katana ×1" in (await table.alex.tap(page, "Bag")).text


async def test_a_player_renames_sits_out_and_switches_characters(table):
    alex = table.alex
    await alex.bring(like(MIKA, name="Twin"))
    page = await alex.fill(await alex.open_sheet("More"), "Rename", "Echo")
    assert page.text.startswith("Echo · More")
    assert (await alex.fill(page, "Rename", " ")).refused("needs a name")
    page = await alex.tap(page, "Sit out")
    page = await alex.tap(await alex.tap(page, "Rejoin"), "Switch")
    page = await alex.pick(page, "Play", options_of(page, "Play")["Mika"])
    assert page.text.startswith("Mika\nHP 25/25")
    assert (await alex.use("sheet")).text.startswith("Mika\n")


async def test_an_inactive_characters_sheet_acts_for_that_character(table):
    alex = table.alex
    saved_rolls = await alex.open_sheet("More", "Saved rolls")
    await alex.bring(like(MIKA, name="Twin"))
    assert (await alex.fill(saved_rolls, "Save a roll", "Stab", "1d4")).refused("Switch to Mika first")
    await alex.fill(await alex.open_sheet("Bag", character="Mika"), "Add", "rope")
    assert "rope" in (await alex.use("bag show", character="Mika")).text
    assert "rope" not in (await alex.use("bag show")).text


async def test_an_npcs_sheet_tells_the_channel_nothing(table):
    gm = table.gm
    await gm.use("npc add", name="Spy")
    seen = table.alex.sees()
    await gm.fill(await gm.open_sheet("Bag", character="Spy"), "Add", "poison")
    await gm.tap(await gm.fill(await gm.open_sheet("Counters", character="Spy"), "New", "Darts", "3", ""), "−")
    await gm.fill(await gm.open_sheet("More", character="Spy"), "Rename", "Mole")
    page = await gm.pick(await gm.open_sheet("Skills", character="Mole"), "Roll Intuition", "Wit")
    assert "Mole · Wit" in answer(await gm.fill(page, "Modifier", "", "5", "", ""))
    assert table.alex.sees() == seen


async def test_no_control_on_any_page_works_for_another_player(table):
    alex, sam = table.alex, table.sam
    await alex.use("bag add", item="rope")
    await sam.use("bag add", item="lamp", character="Party")
    await alex.use("track", name="Arrows", max=20)
    await alex.use("dice", expression="1d4", save="Stab")
    paths = ["Overview", "Skills", "Bag", "Story", "Counters", "Spend points", "More"]
    paths += ["Bag/Equipment", "Bag/Party bag", "More/Saved rolls"]
    pages = [await alex.open_sheet(*path.split("/")) for path in paths]
    pages += [await alex.pick(await alex.open_sheet("Skills"), "Roll Intuition", "Wit")]
    pages += [await alex.use("sheet", public=True)]
    controls = {control["custom_id"]: control for page in pages for control in controls_of(page.messages[0])}
    carrier = (await sam.use("help")).messages[0]
    for address, control in controls.items():
        values = [option["value"] for option in control.get("options", ())][:1]
        assert (await sam.send_control(carrier, address, values)).refused("not yours"), address


async def test_a_form_checks_rights_when_it_is_sent(table):
    form = await table.alex.open_sheet("Bag", "Add")
    await table.gm.use("character give", character="Mika", user=table.sam)
    assert (await table.alex.submit(form, "rope")).refused("not yours")


async def test_a_public_sheet_is_dated_and_its_owner_can_refresh_it(table):
    shown = await table.alex.use("sheet", public=True)
    await table.gm.use("damage", amount=10, character="Mika", direct=True)
    assert all(words in shown.text for words in ("HP 25/25", "As of <t:"))
    assert "HP 15/25" in (await table.alex.tap(shown, "Refresh")).text


async def test_a_player_types_only_newchar_and_sheet_for_a_whole_evening(table):
    gm, kim = table.gm, table.person("Kim")
    actions = '[actions]\n"Call in a debt" = { change = { Favours = 1 } }\n[fight]'
    await gm.tap(await gm.use("game import", file=game_file(HARBOUR, "[fight]", actions)), "Make it")
    draft = await kim.use("newchar", name="Pim")
    await kim.tap(await kim.tap(draft, "Suggest"), "Finish")
    await gm.use("award", points=1, character="Pim")
    await gm.use("bag add", item="90 gold", character="Party")
    sheet = await kim.use("sheet")

    async def turn_to(*labels):
        for label in labels:
            await kim.tap(sheet, label)

    await turn_to("Skills")
    await kim.pick(sheet, "Roll", "Gossip")
    await kim.pick(sheet, "How hard", "Hard")
    first_check = gm.newest()
    assert first_check.text.startswith("Pim · Gossip · Hard")
    assert (await kim.tap(first_check, "Roll again")).text.startswith("Pim · Gossip · Hard")

    await turn_to("Overview")
    await kim.pick(sheet, "Actions", "Call in a debt")
    assert gm.newest().text.startswith("Pim · Call in a debt")

    await turn_to("More", "Saved rolls")
    await kim.fill(sheet, "Save a roll", "Sling", "1d4+1")
    await turn_to("Overview")
    table.dice.load(3)
    await kim.pick(sheet, "Saved rolls", "Sling")
    assert "Total 4" in gm.newest().text

    await turn_to("Bag", "Party bag")
    await kim.fill(sheet, "Take", ["gold"], "30")
    await turn_to("Bag")
    await kim.fill(sheet, "Add", "rope")
    assert "gold ×30\nrope ×1" in sheet.text

    await turn_to("Overview", "Counters")
    await kim.fill(sheet, "New counter", "Stones", "10", "")
    await kim.fill(sheet, "Stones", "-1", "")
    await turn_to("Overview")
    assert "Stones 9/10" in sheet.text

    await gm.use("npc add", name="Rat", like="Smuggler")
    await gm.use("fight start", character="Rat")
    await kim.play("Join")
    await gm.play("Next")
    if "Rat" not in kim.newest().labels:
        await gm.play("End turn")
    assert "Pim attacks Rat" in (await kim.play("Rat")).all_text
    await gm.use("fight end")

    await turn_to("Overview", "Spend points")
    form = await kim.tap(sheet, "Skills ·")
    [skills] = form.blanks.values()
    await kim.submit(form, re.sub(r"\b[01]\b", lambda rank: str(int(rank[0]) + 1), skills, count=1))
    assert "No points are left" in sheet.text

    await turn_to("Overview", "More")
    printed = pdf_text((await (await kim.tap(sheet, "Print")).file())[1])
    assert all(words in printed for words in ("Pim", "Stones", "gold ×30"))


async def test_damaged_armour_is_still_in_use(table):
    kim = table.person("Kim")
    await kim.bring(like(MIKA, name="Dented", armour={"name": "plastic full armor", "hp": 3}))
    assert "Plastic full armour" in (await kim.open_sheet("Bag")).text
