"""Custom games: those that a GM adds to a table with one TOML file.

`toml` parses the text, `file_schema` checks its keys, and `rulebook` parses its formulas; `loading` runs the three.
The other modules implement the protocols in `engine.rules.game` from that rulebook.
"""

from dataclasses import replace
from functools import cache, lru_cache, partial

from engine.games.custom import display, editing, files, loading
from engine.games.custom.actions import Actions
from engine.games.custom.checks import Checks
from engine.games.custom.creation import Creation
from engine.games.custom.fights import Fights
from engine.games.custom.file_schema import FormulaEntry, GameFile, Outcome
from engine.games.custom.follow_ups import FollowUps
from engine.games.custom.former_names import after_replacing
from engine.games.custom.gear import gear
from engine.games.custom.random_tables import read_random_tables
from engine.games.custom.rulebook import Rulebook, digest_of
from engine.games.custom.sharing import reading_starters, weight_of
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.starter_files import starter_texts
from engine.games.custom.templates import template
from engine.games.custom.topics import topics
from engine.games.custom.traits import on_the_sheet
from engine.rules.game import FormerNames, Game, Helping


def load_game(text: str, former_names: FormerNames = ()) -> Game[CustomSheet]:
    """Return the game that a file describes, or refuse the file. This may take a good part of a second."""
    starters()  # so that it can share their parts
    return _load(text, former_names)


def in_place_of(old: Game[CustomSheet], new: Game[CustomSheet], is_undo: bool = False) -> Game[CustomSheet]:
    """Return the new version of a game with the former names that it inherits from the old. This may be slow."""
    file = new.blank.rules.file
    former_names = after_replacing(old.former_names, old.blank.rules.file, file, old.digest, new.digest, is_undo)
    return (
        new
        if former_names == new.former_names
        else _with_memory_weight(_build_game(Rulebook(file, new.digest, former_names)))
    )


@cache
def starters() -> list[Game[CustomSheet]]:
    """Return the starters: the games from files that ship with the bot."""
    with reading_starters():
        return list(map(_load, starter_texts().values()))


def _load(text: str, former_names: FormerNames = ()) -> Game[CustomSheet]:
    """Parse a game file's text into a game that shares parts with the starters, and records its size in memory."""
    digest = digest_of(text)
    return _with_memory_weight(
        loading.load(text, lambda file: _build_game(Rulebook(file.with_shared_entries(), digest, former_names)))
    )


def _with_memory_weight(game: Game[CustomSheet]) -> Game[CustomSheet]:
    return replace(game, weight=weight_of(game))


@lru_cache(maxsize=64)
def missing_game(game_id: str) -> Game[CustomSheet]:
    """Return a stand-in for a game that a table lacks, so that its old rolls and deleted sheets can still be read."""
    roll, outcomes = {"none": FormulaEntry(formula="0")}, [Outcome(name="None")]
    file = GameFile.model_construct(format=1, id=game_id, name=game_id, attributes={}, roll=roll, outcomes=outcomes)
    return _build_game(Rulebook(file, ""))


def _build_game(book: Rulebook) -> Game[CustomSheet]:
    file = book.file
    blank = CustomSheet(rules=book)
    checks = Checks(book)
    creation = Creation(blank, book.creation_rules)
    fights = Fights(checks, creation)
    return Game(
        file.name,
        file.about,
        file.aliases,
        id=file.id,
        digest=book.digest,
        former_names=book.former_names,
        blank=blank,
        creation=creation,
        checks=checks,
        slow_odds=checks,
        display=display,
        editing=editing,
        points=editing if file.skills or file.creation.own_skills else None,
        counters=CustomSheet.counters,
        helping=Helping(most=2, on_success=book.help) if book.help else None,
        gear=gear if book.weapons or book.npc_attacks else None,
        fights=fights,
        resolve_again=fights.resolve_again,
        consequences=FollowUps(book),
        actions=Actions(checks) if file.actions else None,
        has_follow_ups=bool(file.after),
        allows_switch=checks.allows_switch,
        files=files,
        topics=partial(topics, book),
        switches=book.switches,
        takes_numbers=True,
        pairs_traits=book.pairs_traits,
        listed_number=None if book.listed is None else on_the_sheet,
        rerolls_initiative=file.fight.each_round,
        rolls=book.rolls,
        random_tables=read_random_tables(file.random_tables),
        templates={name: template(blank, name, given) for name, given in file.npcs.items()},
    )
