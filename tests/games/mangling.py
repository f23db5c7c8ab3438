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
from engine.combat import npcs
from engine.errors import Refusal
from engine.files import character_file
from engine.games import starter_texts
from engine.games.custom import load_game
from engine.games.custom.review import Review
from engine.rules.fighting import Strike
from engine.rules.sheets import Draft
from engine.text.json_files import read_json
from tests.samples import GAME_FILES, Dice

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
    return True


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
