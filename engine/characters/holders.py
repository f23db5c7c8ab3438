"""Finding whose bags someone names: characters, and the party."""

from collections.abc import Sequence

from engine.characters.character import Character
from engine.characters.choosing import find_many, listing
from engine.characters.party import Party
from engine.errors import Unclear
from engine.text.names import Named, exact, matches

BagOwner = Character | Party

PARTY_BAG = Named(Party.name, "the bag that everyone shares", ("the party",))


def find_owners(
    typed: str, characters: Sequence[Character], party: Party, for_gm: bool, own_only: bool = False
) -> list[BagOwner]:
    """Return the characters that are named and, if Party is among the names, the party. A group includes its fallen."""
    listed = listing(characters, for_gm)
    names = [name.strip() for name in typed.split(",")]
    others = []
    for index, name in enumerate(names):
        if exact(name, [PARTY_BAG]) and (namesake := exact(name, listed)):
            choices = {"The party’s bag": party.reference, f"The character {namesake.name}": namesake.value}
            whole = {label: ", ".join([*names[:index], value, *names[index + 1 :]]) for label, value in choices.items()}
            raise Unclear(f"Which do you mean by {Party.name}?", whole)
        is_party = exact(name, [PARTY_BAG]) or (matches(name, [PARTY_BAG]) and not matches(name, listed))
        if not (name and (is_party or name == party.reference)):
            others.append(name)
    if len(others) == len(names):
        return list(find_many(typed, characters, for_gm, fallen_too=True, own_only=own_only))
    if not any(others):
        return [party]
    return [party, *find_many(", ".join(others), characters, for_gm, fallen_too=True, own_only=own_only)]
