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
