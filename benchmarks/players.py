"""Who plays in the benchmarks: 100 servers of five players, each with the same character."""

import base64
import random
from io import BytesIO
from typing import Any

from PIL import Image

from engine import limits
from engine.characters import about
from engine.games import starter_texts

GUILDS = [number << 22 for number in range(1, 101)]
PLAYERS = [(guild, guild + seat) for seat in range(1, 6) for guild in GUILDS]
CHECK = {"skill": "touchy-stuff", "difficulty": "very-difficult"}
SHEET: dict[str, Any] = {
    "game": "anime",
    "name": "Mika",
    "attributes": dict.fromkeys(
        ("strength", "agility", "stamina", "logic", "knowledge", "charisma", "luck", "build"), 67
    ),
    "skills": {
        **dict.fromkeys(("climb", "lift", "jump", "damage", "prowl", "combat", "acrobatics", "touchy-stuff"), 10),
        **dict.fromkeys(("swim", "run", "endurance", "resistance", "decipher", "wit", "construct", "science"), 8),
        **dict.fromkeys(("navigate", "art", "general", "languages", "deceive", "charm", "lead", "bargain"), 8),
        **dict.fromkeys(("intuition", "will", "chance", "awareness", "recovery", "toughness", "blade"), 8),
        "hit-points": 1_000_000,
    },
}
D20 = next(text for text in starter_texts().values() if 'id = "d20"' in text)
D20_SHEET: dict[str, Any] = {
    "game": "d20",
    "name": "Mika",
    "attributes": {"might": 3, "grace": 2, "mind": 1, "heart": 0},
    "skills": {"stealth": 2, "melee": 2},
}


def largest_parts(chance: random.Random) -> dict[str, Any]:
    """Return the largest parts that a character can have: a full bag, the longest texts and the largest portrait."""
    Image.frombytes("L", (256, 256), chance.randbytes(256 * 256)).convert("RGB").save(
        saved := BytesIO(), "JPEG", quality=19
    )
    portrait = base64.b64encode(saved.getvalue()).decode()
    items = ["gold", *(f"Trinket {chance.randbytes(8).hex()}" for _ in range(limits.BAG_ITEMS - 1))]
    return SHEET | {
        "bag": dict.fromkeys(items, 1000),
        "portrait": [portrait[start : start + 2000] for start in range(0, len(portrait), 2000)],
        **{name: chance.randbytes(most // 2).hex() for name, most in about.TEXTS.items()},
    }
