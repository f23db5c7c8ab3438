"""What cogs rely on, held against every registered game."""

import json
import random
from contextlib import suppress
from itertools import product

import pytest

from engine.characters.character import Character, Origin
from engine.checks import repeating, rolling
from engine.checks.reading import read_check
from engine.errors import Refusal
from engine.files import character_file
from engine.games import games_under, starters
from engine.games.chaos.creation import POOL
from engine.games.custom import load_game
from engine.rules.fighting import STRENGTHS, Side, Strike
from engine.rules.plans import Plan
from engine.rules.sheets import Draft
from engine.tables import TableSettings
from engine.text.json_files import read_json
from engine.text.names import exact
from tests import coin_game
from tests.samples import GAME_FILES, GAMES, Dice, with_odds

AWKWARD_NAMES = ["Cooking", "Blades", "Zoë’s *art*", "剣道", "a_b", "#1 fan", 'say "hi"', "7 seas"]


def games_with_house_rules():
    settings = TableSettings()
    for game, *typed in (
        ("anime", "skill", "Sailing", "Logic", None),
        ("anime", "skill", "Slings", None, None),
        ("anime", "weapon", "Sling", "Slings", 4),
        ("anime", "weapon", "Katana", None, 14),
        ("anime", "armour", "Silk", "full", 5),
        ("anime", "armour", "Small shield", None, 15),
        ("anime", "difficulty", "Tricky", None, -10),
        ("chaos", "skill", "Sailing", "Mind, Agility", None),
        ("chaos", "weapon", "Harpoon", "Throw", 6),
        ("chaos", "difficulty", "High", None, 6),
    ):
        settings = settings.with_rule(game, settings.games[game].house_rule_editor.rule(*typed))
    return settings.games.values()


HOUSE = {"anime": {"method": "assign", "scale": "3"}}, {"anime": {"method": "drop-lowest", "scale": "0.5"}}
EVERY_GAME = [*GAMES.values(), *(games_under(house)["anime"] for house in HOUSE)]
EVERY_GAME += [*games_with_house_rules(), *starters(), *map(load_game, GAME_FILES.values())]


@pytest.fixture(params=[*EVERY_GAME, coin_game.GAME], ids=lambda game: game.id)
def game(request):
    return request.param


def assert_fits_discord(step):
    assert len(step.picks) + (len(step.forms) + 2) // 3 <= 3
    for form in step.forms:
        assert 1 <= len(form.text_fields) <= 5
        assert max(len(form.title), *(len(blank.label) for blank in form.text_fields)) <= 45
        assert ":" not in form.key
    for pick in step.picks:
        assert 1 <= pick.least <= pick.most <= len(pick.options) <= 25


def typed_into(form, rng):
    def typed(blank):
        if blank.multiline:
            return f"{rng.choice(['Blade', 'Hit Points', *AWKWARD_NAMES])} {rng.randint(0, 20)}"
        return rng.choice([blank.value, blank.value, str(rng.randint(0, 7)), str(rng.randint(-1, 110)), "", "x"])

    return [typed(blank) for blank in form.text_fields]


def walk_through_creation(game, rng):
    creation = game.creation
    method = rng.choice(creation.methods()).id
    draft = Draft(game=game.id, method=method, dice={method: creation.roll(method, Dice(seed=rng.random()))})
    for _ in range(rng.randint(0, 25)):
        step = rng.choice(creation.steps(draft))
        assert_fits_discord(step)
        answers = [(form.key, typed_into(form, rng)) for form in step.forms]
        answers += [
            (pick.key, [option.value for option in rng.sample(pick.options, rng.randint(pick.least, pick.most))])
            for pick in step.picks
        ]
        with suppress(Refusal):
            suggesting = not answers or rng.random() < 0.05
            draft = draft.but(
                answers=creation.suggest(draft) if suggesting else creation.answer(draft, *rng.choice(answers))
            )
        reloaded = Draft.model_validate_json(draft.model_dump_json())
        assert creation.steps(reloaded) == creation.steps(draft)
        draft = reloaded
    draft = draft.but(answers=creation.suggest(draft))
    return draft, creation.finish(draft).with_starting_values(Dice())


def change_at_random(game, sheet, rng):
    """Whatever can happen to a sheet, at random."""
    dice = Dice(seed=rng.random())
    for _ in range(rng.randint(0, 30)):
        trait = rng.choice(game.checks.traits(sheet))
        attributes = rng.sample(
            [trait.name for trait in game.checks.traits(sheet) if trait.is_attribute] * 2 or "ab", 2
        )
        with suppress(Refusal):
            match rng.randrange(9):
                case 0 if game.editing:
                    name, meanings = rng.choice(game.editing.correctable(sheet)).name, game.editing.meanings()
                    sheet = game.editing.correct(
                        sheet, name, rng.randint(0, 12), meanings and rng.choice(meanings).name
                    )
                case 1 if game.editing:
                    sheet = game.editing.add_skill(
                        sheet, rng.choice(AWKWARD_NAMES), rng.choice([None, ", ".join(attributes)])
                    )
                case 2 if game.points:
                    sheet = game.points.award(sheet, rng.randint(1, 30), rng.choice(["", *AWKWARD_NAMES]))
                    for form in rng.sample(pools := game.points.pools(sheet), min(1, len(pools))):
                        sheet = game.points.spend(sheet, form.key, typed_into(form, rng))
                case 3 if game.training:
                    sheet = game.training.train(sheet, trait, rng.randint(1, 300_000))
                case 4 if game.training and game.training.can_raise(sheet, trait.name):
                    sheet = game.training.raise_skill(sheet, trait.name)
                case 5 if game.gear:
                    sheet = game.gear.equip(sheet, rng.choice(game.gear.items(sheet)).name, by_gm=True)
                case 6 if game.gear:
                    skill = rng.choice(game.gear.weapon_skills(sheet)).name
                    sheet = game.gear.add_made_up_weapon(sheet, rng.choice(AWKWARD_NAMES), skill, rng.randint(1, 9))
                case 7 if game.fights and game.gear:
                    attack = game.fights.declare(sheet, Strike(weapon=rng.choice(game.gear.weapons(sheet))))
                    defence = rng.choice(game.fights.defences(attack))
                    sheet = game.fights.resolve(attack, sheet, sheet, defence, dice).sheets[rng.choice(list(Side))]
                case 8 if game.fights:
                    sheet = game.fights.rest(game.fights.heal(sheet, 1), rng.randint(1, 200))
    return sheet


def as_character(game, sheet):
    return Character(table_id=1, owner_id=1, name="Zoë", game=game, sheet=sheet, origin=Origin.ROLLED)


def assert_round_trips(game, sheet):
    """It survives storage, and the file reader, which refuses anything illegal."""
    sheet = sheet.with_kept_rules(())
    assert game.load(sheet.model_dump_json()) == sheet
    if game.files:
        data = json.dumps(character_file.write(as_character(game, sheet))).encode()
        assert character_file.read(read_json(data), {game.id: game}).sheet.model_dump() == sheet.model_dump()


@pytest.mark.slow
def test_random_walks_through_creation_end_in_a_legal_sheet(game):
    for seed in range(25 if game.digest else 80):
        draft, sheet = walk_through_creation(game, random.Random(seed))
        assert_round_trips(game, sheet)
        assert not (game.points and game.points.pools(sheet)), "Suggest leaves no points over"
        assert (
            game.creation.finish(draft.but(answers=game.creation.suggest(draft))).with_starting_values(Dice()) == sheet
        )


def rolled_walks(game):
    walks = [walk_through_creation(game, random.Random(seed)) for seed in range(80)]
    return [(draft, sheet) for draft, sheet in walks if draft.throws]


def test_random_walks_place_exactly_the_pool_of_d6():
    walks = [(draft, sheet) for draft, sheet in rolled_walks(GAMES["chaos"]) if draft.method == POOL.id]
    assert len(walks) > 10
    for draft, sheet in walks:
        assert sum(sheet.attributes.values()) == sum(rolled.total for rolled in draft.throws)
        assert max(sheet.attributes.values()) <= 7


@pytest.mark.parametrize("house", [{}, *HOUSE])
@pytest.mark.slow
def test_random_walks_spend_exactly_the_points_that_the_d100s_gave(house):
    walks = rolled_walks(games_under(house)["anime"])
    assert len(walks) > 10
    for draft, sheet in walks:
        assert sum(sheet.attributes.values()) == draft.throws[0].total
        assert sum(sheet.skills.values()) == sum(n // 2 for n in sheet.attributes.values()) + draft.throws[1].total


@pytest.mark.slow
def test_a_sheet_is_whole_at_a_table_that_lacks_its_house_rules():
    kept = set()
    for game, seed in product(games_with_house_rules(), range(100)):
        rng, bare = random.Random(seed), GAMES[game.id]
        sheet = change_at_random(game, walk_through_creation(game, rng)[1], rng)
        moved = as_character(game, sheet).under(bare)
        assert_round_trips(bare, moved.sheet)
        assert (moved.sheet.weapon, moved.is_down) == (sheet.weapon, as_character(game, sheet).is_down)
        assert moved.numbers.items() <= as_character(game, sheet).numbers.items()
        kept |= {rule.name for rule in moved.sheet.kept.rules}
    assert kept == {"Sailing", "Slings", "Sling", "Silk", "Harpoon"}


@pytest.mark.slow
def test_a_character_in_any_state_comes_back_whole(game):
    for seed in range(40 if game.digest else 120):
        rng = random.Random(seed)
        sheet = change_at_random(game, walk_through_creation(game, rng)[1], rng)
        assert_round_trips(game, sheet)
        assert game.display.sections(sheet)
        assert len(set(map(len, game.display.chart(sheet)))) == 1


def test_every_trait_checks_at_every_difficulty_by_its_own_name(game):
    character = as_character(game, walk_through_creation(game, random.Random(0))[1])
    traits = character.traits
    for trait in traits:
        assert all(exact(name, traits) == trait for name in (trait.name, *trait.aliases))
        for row in game.checks.difficulties():
            plan = read_check(game, traits, f"{trait.name} {row.name}")
            with_odds(character, (character, plan))
            roll = rolling.roll(character, plan, Dice()).roll
            assert (roll.game, roll.what) == (game.id, trait.name)
            assert roll.difficulty == game.checks.difficulty(str(roll.difficulty), trait)
            assert row.name.endswith(str(roll.difficulty))
            assert 0 <= roll.chance == game.checks.chance(character.sheet, Plan(trait, roll.difficulty)) <= 1
            lead = roll.total_name.capitalize() or "Rolled"
            assert not roll.throws or game.checks.describe_roll(roll).startswith(f"{lead} ")


def test_a_recorded_check_reads_back_as_the_same_check(game):
    character = as_character(game, walk_through_creation(game, random.Random(0))[1])
    trait = character.traits[-1]
    difficulties = [None, *(level.name for level in game.checks.difficulties()), "Insane -90", "vs 3", "vs -2"]
    switches = ["", *(switch.name for switch in game.switches)]
    compared = 0
    for difficulty, switch, modifier in product(difficulties, switches, (0, -1)):
        try:
            plan = read_check(game, character.traits, f"{trait.name} {switch}", difficulty, modifier)
            roll = rolling.roll(character, plan, Dice()).roll
        except Refusal:
            continue
        assert read_check(game, character.traits, *repeating.options_of(roll)) == plan
        compared += 1
    assert compared


def test_an_opposed_check_has_one_winner_and_a_veiled_side_can_be_worded(game):
    character = as_character(game, walk_through_creation(game, random.Random(0))[1])
    trait = character.traits[0]
    if game.digest and not game.blank.rules.check.opposed:
        pytest.skip("it has no opposed checks")
    for seed in range(30):
        roll, rival_roll = rolling.oppose(
            character,
            rolling.read_opposed(character, trait.name, None, 0),
            character.but(id=2, owner_id=None),
            trait,
            Dice(seed=seed),
        )
        assert roll.roll.success != rival_roll.roll.success
        assert (roll.roll.rival, roll.roll.in_public().chance) == (rival_roll.roll.total, None)
        assert "(" not in game.checks.describe_roll(rival_roll.roll.in_public())


def test_settings_fit_the_set_up_card_and_npcs_start_whole(game):
    assert len(game.settings) <= 2
    for strength in range(len(STRENGTHS)) if game.fights else ():
        sheet = game.fights.npc(game.blank, strength).with_starting_values(Dice())
        assert (game.fights.health(sheet).is_hurt, game.fights.is_down(sheet)) == (False, False)
        assert_round_trips(game, sheet)
