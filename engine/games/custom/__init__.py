"""Games that a GM teaches a table with one file."""

from functools import lru_cache

from engine.games.custom import display, editing, files
from engine.games.custom.checks import Checks
from engine.games.custom.creation import Creation
from engine.games.custom.fights import Fights
from engine.games.custom.format import GameFile, Line, Outcome, read_format
from engine.games.custom.gear import gear
from engine.games.custom.rulebook import Rulebook, digest_of
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.templates import template
from engine.games.custom.toml import read_toml
from engine.games.custom.topics import topics
from engine.rules.game import Game, Helping


def load_game(text: str) -> Game[CustomSheet]:
    """Refuses a file with any fault that can be seen without rolling. It may take a good part of a second."""
    return _game(Rulebook(read_format(read_toml(text)), digest_of(text)))


@lru_cache(maxsize=64)
def lost(game_id: str) -> Game[CustomSheet]:
    """Stands in for one that a table does not have, so that old rolls can be read and deleted sheets kept whole."""
    roll, outcomes = {"none": Line(formula="0")}, [Outcome(name="None")]
    file = GameFile.model_construct(format=1, id=game_id, name=game_id, attributes={}, roll=roll, outcomes=outcomes)
    return _game(Rulebook(file, ""))


def _game(book: Rulebook) -> Game[CustomSheet]:
    file, blank, checks = book.file, CustomSheet(rules=book), Checks(book)
    creation, text = Creation(blank, book.making), file.model_dump_json(exclude_defaults=True)
    return Game(
        file.name,
        file.about,
        file.aliases,
        id=file.id,
        digest=book.digest,
        weight=40_000 + 4 * len(text) + 1500 * len(book.stats) + 300 * book.steps,
        blank=blank,
        creation=creation,
        checks=checks,
        slow_odds=checks,
        display=display,
        editing=editing,
        points=editing if file.skills else None,
        counters=CustomSheet.counters,
        helping=Helping(most=2, on_success=book.help) if book.help else None,
        gear=gear if book.weapons else None,
        fights=Fights(checks, creation),
        files=files,
        topics=topics(book),
        switches=book.switches,
        takes_numbers=True,
        rolls=book.rolls,
        templates={name: template(blank, name, given) for name, given in file.npcs.items()},
    )
