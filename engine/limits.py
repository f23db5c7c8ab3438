"""Caps on what people can store. docs/hosting.md lists them."""

NAME_LENGTH = 60
SKILL_NAME_LENGTH = 40
NOTE_LENGTH = 300
TYPED_LENGTH = 6000  # the most that Discord lets anyone type into an option
CHARACTERS_PER_PLAYER = 50
CHARACTERS_PER_TABLE = 1000
NPCS_PER_TABLE = 200
NPCS_AT_ONCE = 40
OWN_SKILLS = 20
SAVED_ROLLS = 25
SAVED_ROLL_LENGTH = 800  # as it is printed, with spaces
MADE_WEAPONS = 20
FIGHTERS = 50
PARTY = 100
GMS = 25
MODIFIER = 1000
LARGEST_NUMBER = 1_000_000
