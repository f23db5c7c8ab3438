import pytest

from engine.characters.trading import Holder, add_items, drop_items, give_items
from engine.errors import Refusal, Unclear
from engine.text.names import Named
from tests.samples import Dice


def holders(*bags):
    return [Holder(name, bag) for name, bag in zip(("Mika", "Ren", "Oda"), bags, strict=False)]


def choices(function, *arguments):
    with pytest.raises(Unclear) as raised:
        function(*arguments)
    return raised.value.choices


@pytest.mark.parametrize(
    ("typed", "faces", "share", "remainder"),
    [
        ("50 gold", [], {"gold": 50}, {}),
        ("50 gold each", [], {"gold": 50}, {}),
        ("300 gold split", [], {"gold": 100}, {}),
        ("302 gold, a crown split", [], {"gold": 100}, {"gold": 2, "crown": 1}),
        ("300 gold split, two torches each", [], {"gold": 100, "torches": 2}, {}),
        ("2d6 ryo", [3, 4], {"ryo": 7}, {}),
        ("2d6x10 ryo split", [3, 4], {"ryo": 23}, {"ryo": 1}),
        ("1d4-2 ryo", [1], {}, {}),
    ],
)
def test_adding_for_three(typed, faces, share, remainder):
    dice = Dice(*faces)
    added = add_items(holders({}, {}, {}), typed, dice)
    assert (added.bags, added.remainder) == ([share] * 3, remainder)
    assert (dice.thrown, len(added.rolls)) == (len(faces), bool(faces))


@pytest.mark.parametrize(
    ("held", "typed"),
    [
        ("gold", "gold coins"),
        ("gold", "pieces of gold"),
        ("gold", "gp"),
        ("gold", "glod"),
        ("gold coins", "gold"),
        ("$", "dollars"),
        ("ruby", "rubies"),
        ("rubies", "ruby"),
        ("knife", "knives"),
        ("staff", "staves"),
        ("potato", "potatoes"),
        ("potion of healing", "healing potions"),
    ],
)
def test_a_similar_name_is_asked_about_before_any_dice_are_rolled(held, typed):
    mika, dice = holders({held: 5}), Dice()
    same, apart = choices(add_items, mika, f"1d6 figs, 2 {typed}", dice).values()
    assert dice.thrown == 0
    assert add_items(mika, same, Dice(3)).bags == [{held: 7, "figs": 3}]
    assert add_items(mika, apart, Dice(3)).bags == [{held: 5, typed: 2, "figs": 3}]


@pytest.mark.parametrize(("held", "typed"), [("gold", "gold ring"), ("Sword +1", '"Sword +2"'), ("coins", "pieces")])
def test_a_different_item_starts_its_own_pile(held, typed):
    assert add_items(holders({held: 5}), typed, Dice()).bags == [{held: 5, typed.strip('"'): 1}]


def test_one_answer_finds_each_holders_own_pile():
    party = holders({"gold": 1}, {"gp": 1}, {})
    same = choices(add_items, party, "30 gold split", Dice())["Add to gp"]
    assert add_items(party, same, Dice()).bags == [{"gold": 11}, {"gp": 11}, {"gold": 10}]


def test_a_gift_asks_about_a_similar_pile_unless_that_bag_is_secret():
    mika, ren = holders({"rubies": 3}, {"ruby": 1})
    same = choices(give_items, mika, [ren], "2 rubies")["Add to ruby"]
    assert give_items(mika, [ren], same).bags == [{"rubies": 1}, {"ruby": 3}]
    fence = Holder("Fence", {"ruby": 1}, is_secret=True)
    assert give_items(mika, [fence], "2 rubies").bags[1] == {"ruby": 1, "rubies": 2}


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("all gold", "Say how many"),
        ("300 gold split", "only Mika to split"),
        ("2 katanas", "only a GM"),
        ("katanna (same pile)", "only a GM"),
    ],
)
def test_what_cannot_be_added(typed, reason):
    with pytest.raises(Refusal, match=reason):
        add_items(holders({"Katana": 1}), typed, Dice(), gm_only=[Named("Katana")])


@pytest.mark.parametrize(
    ("typed", "left"),
    [("10 gold", [40, 20]), ("ten gold each", [40, 20]), ("10 gold split", [45, 25]), ("all gold split", [0, 0])],
)
def test_dropping_for_two(typed, left):
    assert [bag.get("gold", 0) for bag in drop_items(holders({"gold": 50}, {"gold": 30}), typed)] == left


@pytest.mark.parametrize(("typed", "reason"), [("11 gold split", "won't split evenly"), ("2d6 gold", "Roll 2d6 first")])
def test_what_cannot_be_dropped(typed, reason):
    with pytest.raises(Refusal, match=reason):
        drop_items(holders({"gold": 50}, {"gold": 30}), typed)


MIKA = Holder("Mika", {"gold": 200, "rope": 1, "silver dagger": 1}, equipped=["Bow"])


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("50 Gold", {"gold": 150, "rope": 1, "silver dagger": 1}),
        ("rope, all gold", {"silver dagger": 1}),
        ("Everything", {}),
    ],
)
def test_dropping(typed, left):
    assert drop_items([MIKA], typed) == [left]


def test_everything_is_an_item_if_the_bag_has_one_of_that_name():
    assert drop_items(holders({"gold": 200, "Everything": 1}), "everything") == [{"gold": 200}]


def test_a_missing_count_or_the_start_of_a_name_is_asked_about():
    assert drop_items([MIKA], choices(drop_items, [MIKA], "rope, gold")["One"]) == [{"gold": 199, "silver dagger": 1}]
    assert list(choices(drop_items, [MIKA], "1 silver")) == ["silver dagger"]


@pytest.mark.parametrize(
    ("typed", "takers", "goods", "left"),
    [
        ("20 gold", 1, {"gold": 20}, {"gold": 81, "rope": 1}),
        ("20 gold each", 2, {"gold": 20}, {"gold": 61, "rope": 1}),
        ("21 gold split", 2, {"gold": 10}, {"gold": 81, "rope": 1}),
        ("all gold", 2, {"gold": 50}, {"gold": 1, "rope": 1}),
        ("Everything", 1, {"gold": 101, "rope": 1}, {}),
        ("everything", 2, {"gold": 50}, {"gold": 1, "rope": 1}),
    ],
)
def test_giving(typed, takers, goods, left):
    giver, *others = holders({"gold": 101, "rope": 1}, *[{}] * takers)
    assert give_items(giver, others, typed) == (goods, [left, *[goods] * takers])


@pytest.mark.parametrize(
    ("typed", "takers", "reason"),
    [
        ("201 gold", 1, "holds 200"),
        ("20 gold, 2 rope", 1, "holds 1"),
        ("1 rope split", 2, "won't go round 2"),
        ("20 gold", 2, "split between the 2 of them, or for each"),
        ("all gold, 1 rope each, 1 silver dagger", 2, "won't go round 2"),
        ("bow", 1, "using that Bow"),
        ("all", 1, "has no"),
    ],
)
def test_what_cannot_be_given(typed, takers, reason):
    with pytest.raises(Refusal, match=reason):
        give_items(MIKA, holders(*[{}] * takers), typed)


def test_a_full_bag_takes_no_new_kind_of_item():
    with pytest.raises(Refusal, match="room for 100"):
        add_items(holders({f"thing {number}": 1 for number in range(100)}), "rope", Dice())
