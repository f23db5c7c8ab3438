"""Reading a game file's [random_tables]."""

from collections.abc import Mapping

from engine.errors import Refusal
from engine.games.custom.file_schema import RandomTable
from engine.games.custom.mistakes import checking, has_mistakes, report
from engine.random_tables.ranges import NumberedRow, WhichDice, read_span, rolled_rows
from engine.random_tables.references import require_bounded
from engine.random_tables.rows import FixedTable, Rows, read_row, read_table_name, require_room
from engine.random_tables.standard import PLAYING_CARDS
from engine.text.file_models import read_text
from engine.text.names import Named, did_you_mean, key

_HEADING = "random_tables"


def read_random_tables(entries: Mapping[str, RandomTable]) -> tuple[FixedTable, ...]:
    """Return a file's tables. Their rows may name only each other and the playing cards."""
    tables = []
    for name, entry in entries.items():
        with checking(_HEADING, name):
            rows = _read_rows(entry)
            tables.append(FixedTable(read_table_name(name), rows, entry.deck, entry.players, *rows.references()))
    known = {key(table.name): table for table in (PLAYING_CARDS, *tables)}
    for table in tables:
        for reference in table.references:
            if key(reference) not in known and not has_mistakes((_HEADING, reference)):
                hint = did_you_mean(reference, [Named(other.name) for other in known.values()])
                problem = f"{table.name} draws from {reference}, which is not under [{_HEADING}].{hint}"
                report(problem, _HEADING, table.name, reference)

    def links(name: str) -> tuple[list[str], int]:
        table = known[key(name)]
        return [known[key(other)].name for other in table.references if key(other) in known], table.most_references

    with checking(_HEADING):
        require_bounded((table.name for table in tables), links)
    return tuple(tables)


def _read_rows(entry: RandomTable) -> Rows:
    """Parse a random table's rows, given as a list or by ranges of totals, or refuse them."""
    require_room(len(entry.rows))
    if isinstance(entry.rows, list):
        if entry.roll is not None:
            raise Refusal('With roll, each row needs its totals, as in rows = { "2-6" = "rain", "7-12" = "fog" }.')
        return Rows(texts=tuple(_read_text(place, row) for place, row in enumerate(entry.rows, 1))).checked()
    if entry.deck:
        raise Refusal('A deck is not rolled. List its cards, as in rows = ["The Key", "The Well"].')
    numbered = [
        NumberedRow(f"Row {typed}", read_span(typed), _read_text(typed, row)) for typed, row in entry.rows.items()
    ]
    try:
        return rolled_rows(numbered, entry.roll) if numbered else Rows(texts=()).checked()
    except WhichDice as question:
        raise Refusal(f'{question} Give them, as in roll = "2d6".') from None


def _read_text(place: int | str, row: object) -> str:
    """Return the text of one row of a random table, or report its mistake and return "?"."""
    with checking("rows", place):
        return read_row(read_text(row))
    return "?"
