"""Who plays in the benchmarks: 100 servers of five players, each with the same character."""

from typing import Any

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
