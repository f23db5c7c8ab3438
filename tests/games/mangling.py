"""Fuzzing game files. `python -m tests.games.mangling SECONDS` runs for longer, under a cap on memory."""

import json
import random
import re
import resource
import sys
import time
from contextlib import suppress

from engine.characters.character import Character, Origin
from engine.checks import rolling
from engine.combat import attacks, harm, npcs
from engine.combat.turns import pass_turn
from engine.dice.rolls import Roll
from engine.errors import Refusal
from engine.files import character_file
from engine.games import starter_texts
from engine.games.custom import load_game
from engine.games.custom.review import Review
from engine.journal.actions import Action, Change, Kind, Visibility, changing, changing_settings
from engine.play import actions
from engine.rules.fighting import Strike
from engine.rules.sheets import Draft
from engine.text.json_files import read_json
from tests.engine.playing import Tabletop
from tests.samples import GAME_FILES, Dice, check

_NUMBERS = ["0", "-1", "1", "7", "66", "999", "1000000", "-1000000", "999999999", "1e9", "2.5", "nan", "0x" + "f" * 900]
_PARTS = [
    *(
        "1000d6",
        "1d1000000",
        "1d2!",
        "(value)d6",
        "1d(value)",
        "30d6!!",
        "d66",
        "4dF",
        "100d100kh50",
        "1/value",
        "1/skill",
    ),
    *("count(9d9>3)", "highest(5)", "not ", " and ", " * ", " / ", "(", ")", "-", "if(1d2=1,1d6,0)", "modifier", "0"),
    *("damage", "1/damage", "(damage)d6", "amount", "face", "success", "attack", "ticked", "renown", "warden"),
]
_VALUES = [
    "[]",
    "{}",
    '""',
    "true",
    "[[1]]",
    "{ a = { b = 1 } }",
    "1979-05-27",
    '"@everyone #[x]"',
    '"剣"',
    '"\\u0000"',
]


def mangled(text, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        lines, words = text.splitlines(), re.findall(r"[A-Za-z_]+", text)
        pattern, choices = rng.choice(
            [
                (r"(?<![\w\"])-?\d+(?!\w)", _NUMBERS),
                (r'(?<=")[^"\n]*[+*/d][^"\n]*(?=")', [" + ".join(rng.sample(_PARTS + words[-60:], 2)), *_PARTS]),
                (r"\d*d\d+", _PARTS),
                (r"[A-Za-z_]+", words),
                (r'(?<== )("[^"\n]*"|\{.*\}|\S+)', _VALUES),
                (r"(?m)^.+$", ["", "", rng.choice(lines)]),
                (r"(?s).", [*"\"'[]{}=,.#\\\n\x00“é", ""]),
            ]
        )
        found = rng.choice(list(re.finditer(pattern, text)) or [re.match("", text)])
        text = text[: found.start()] + rng.choice(choices) + text[found.end() :]
    return text


def exercise(text, rng):
    """Whether it was taken. Anything but a refusal is a fault, and a sheet must open and travel whatever happens."""
    try:
        game = load_game(text)
        list((review := Review(game)).trials())
    except Refusal:
        return False
    assert review.parts
    dice, creation = Dice(seed=rng.random()), game.creation
    sheets = [*game.templates.values(), *(game.fights.npc(game.blank, strength) for strength in (0, 3))]
    for method in (method.id for method in creation.methods()):
        with suppress(Refusal):
            draft = Draft(game=game.id, method=method, dice={method: creation.roll(method, dice)})
            assert creation.steps(draft)
            sheets.append(creation.finish(draft.but(answers=creation.suggest(draft))))
    for sheet in sheets:
        with suppress(Refusal):
            sheet = sheet.with_starting_values(dice)
        character = Character(table_id=1, owner_id=1, name="A", game=game, sheet=sheet, origin=Origin.ROLLED)
        assert all(
            (
                game.display.sections(sheet),
                game.display.readings(sheet),
                character.health(False),
                npcs.numbers_form(character),
            )
        )
        written = json.dumps(character_file.write(character)).encode()
        assert character_file.read(read_json(written), {game.id: game}).sheet.numbers() == sheet.numbers()
        with suppress(Refusal):
            roll = rolling.roll(character, rng.choice(game.plans(rng.choice(character.traits))), dice).roll
            assert game.checks.describe_roll(roll).casefold().startswith(f"{roll.total_name or 'rolled'} ".casefold())
            assert len(roll.model_dump_json()) < 20_000
            game.fights.initiative(sheet, dice)
        for weapon in game.gear.weapons(sheet) if game.gear else ():
            with suppress(Refusal):
                exchange = game.fights.resolve(Strike(weapon=weapon), sheet, sheet, "Defend", dice)
                assert "".join(game.fights.describe_step(happening, False) for happening in exchange.happenings)
    play(game, sheets[-2:] + sheets[:1], rng)
    return True


def play(game, sheets, rng):
    """Play a few moves in a fight. Each must leave sheets that can be saved, and an undo of it must restore them."""
    table = Tabletop()
    table.dice.reseed(rng.random())
    try:
        settings = table.state.table.settings.with_game(game)
        made = [
            Character(table_id=1, owner_id=owner_id, name=name, game=game, sheet=sheet, origin=Origin.ROLLED)
            for owner_id, name, sheet in zip((1, 2, None), "ABC", sheets, strict=True)
        ]
        created = [Change(None, character.with_starting_values(table.dice)) for character in made]
    except Refusal:
        return
    table.record(changing_settings(Kind.GAME, table.state.table, settings))
    table.record(Action(Kind.CREATE, Visibility.PUBLIC, changes=created))
    table.fight(A=3, B=2, C=1)
    for _ in range(12):
        before = numbers_at(table)
        actor, other = (table[name] for name in rng.sample("ABC", 2))
        try:
            action = table.record(rng.choice(_MOVES)(table, actor, other, rng))
        except Refusal:
            continue
        for character in table.state.characters.values():
            assert game.round_trip(character.sheet).values == character.sheet.values
            assert game.display.sections(character.sheet)
        if action.id and rng.random() < 0.5:
            table.undo(action)
            assert numbers_at(table) == before


def numbers_at(table):
    return [character.numbers for character in table.state.characters.values()]


def _attack(table, actor, other, rng):
    return attacks.attack(table.scene, [actor], [other], attacks.AttackOptions())


def _damage(table, actor, other, rng):
    return harm.damaging([(actor, rng.choice([1, 3, 100_000]))], rng.random() < 0.5, table.dice)[0]


def _heal(table, actor, other, rng):
    return changing(Kind.HEAL, actor, harm.healed(actor, rng.choice([1, 100_000])))


def _next_turn(table, actor, other, rng):
    return pass_turn(table.scene, table.encounter)


def _check(table, actor, other, rng):
    names = [trait.name for trait in rng.choices(actor.borrowing_from([other]).traits, k=rng.choice([1, 2]))]
    rolled = check(actor.borrowing_from([other]), " + ".join(names), None, 0, table.dice)
    _follow_up(table, actor, rolled.roll)
    return Action(Kind.CHECK, Visibility.PUBLIC, [rolled])


def _add_skill(table, actor, other, rng):
    sheet = actor.game.editing.add_skill(actor.sheet, rng.choice(["Knots", "Maps"]), actor.traits[0].name)
    return changing(Kind.SKILL, actor, actor.but(sheet=sheet))


def _set_number(table, actor, other, rng):
    name = rng.choice(actor.game.editing.correctable(actor.sheet)).name
    return changing(
        Kind.SET, actor, actor.but(sheet=actor.game.editing.correct(actor.sheet, name, rng.choice([0, 1, 3]), None))
    )


def _perform(table, actor, other, rng):
    """Perform one of the game's actions, and try each follow-up of its roll."""
    available = actions.available_actions(actor)
    if not available:
        raise Refusal("It has none.")
    action = actions.find_action(actor, rng.choice(available).name, by_gm=True)
    skill = rng.choice(action.traits or actor.traits).name if action.has_check else None
    options = actions.ActionOptions(skill, amount=rng.choice([0, 2, 100_000]) if action.takes_amount else None)
    plan = actions.plan_action(actor, action, options, table.dice)
    performed = actions.perform(table.scene, actor, plan, [other] if action.has_targets else [], is_secret=False)
    _follow_up(table, actor, performed.rolls[0].roll)
    return performed


def _follow_up(table, actor, roll):
    rules = actor.game.consequences
    for offer in rules.follow_ups(actor.sheet, roll, actor.is_npc, {}) if rules else ():
        with suppress(Refusal):
            [after] = rules.follow_up(offer.name, [roll], actor.sheet, actor.sheet, table.dice)
            assert Roll.model_validate_json(after.model_dump_json()) == after


_MOVES = [_perform, _perform, _attack, _damage, _heal, _next_turn, _next_turn, _check, _add_skill, _set_number]


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    texts, ends = [*GAME_FILES.values(), *starter_texts().values()], time.monotonic() + float(sys.argv[1])
    seed = taken = slowest = 0
    while (started := time.monotonic()) < ends:
        text = mangled((rng := random.Random(seed := seed + 1)).choice(texts), rng)
        try:
            taken += exercise(text, rng)
        except Exception:
            print(f"Seed {seed}:\n{text}")
            raise
        slowest = max(slowest, time.monotonic() - started)
    print(f"{seed:,} files, {taken:,} taken and played. The slowest took {slowest:.1f} s in all.")
