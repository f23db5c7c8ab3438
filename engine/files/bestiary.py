"""Reading a spreadsheet of templates, one to a row."""

import re
from collections.abc import Mapping, Sequence

from engine import limits
from engine.characters import about
from engine.characters.character import Character, Status, character_name
from engine.dice.reading import looks_like_dice
from engine.errors import Refusal
from engine.text import spreadsheets
from engine.text.file_errors import InvalidFile, Mistakes, Path
from engine.text.file_models import read_whole_number
from engine.text.names import Named, did_you_mean, exact, key, matches
from engine.text.spreadsheets import Row
from engine.text.wording import listed, quoted

_NAME = Named("name")
_GEAR = (Named("weapon"), Named("armour", aliases=("armor",)), Named("shield"))
_TEXTS = (Named("description"), Named("notes", aliases=("note", "remarks", "comments")))
_NOTHING = ("", "-", "–", "—")
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\xa0\u202f](?=\d{3})")


class InvalidBestiary(InvalidFile):
    """A refusal that lists the mistakes in a spreadsheet of NPC templates, by row and column."""

    @staticmethod
    def place(path: Path) -> str:
        """Write a path as `Row 4, Strength`."""
        return ", ".join([f"Row {path[0]}", *map(str, path[1:])])


def read(data: bytes, average: Character) -> list[Character]:
    """Return the NPC templates in a CSV file, or raise a refusal that lists its mistakes.

    `average` is the NPC whose numbers fill in for any that a row leaves out.
    """
    header, rows = spreadsheets.find_header(spreadsheets.read_text(data), _NAME.name)
    numbers = average.game.require_editing().template_numbers(average.sheet)
    columns = _read_header(header, numbers, average.game.name)
    templates: dict[str, Character] = {}
    with Mistakes(InvalidBestiary) as mistakes:
        for row in rows:
            if row.cells == header.cells:
                continue
            if len(templates) == limits.TEMPLATES:
                raise Refusal(f"The file has over {limits.TEMPLATES} templates, and a table has room for no more.")
            with mistakes.at(row.number):
                template = _read_template(_cells_by_column(row, columns), numbers, average)
                if key(template.name) in templates:
                    raise Refusal(f"an earlier row is called {template.name} too.")
                templates[key(template.name)] = template
    if not templates:
        raise Refusal("The file has headings, and no templates under them.")
    return list(templates.values())


def _read_header(header: Row, numbers: Sequence[Named], game_name: str) -> dict[int, Named]:
    """Return what each column holds, by its index. A heading may be the start of a name, as STR is."""
    options = [_NAME, *numbers]
    options += [other for other in (*_GEAR, *_TEXTS) if not exact(other.name, numbers)]
    columns: dict[int, Named] = {}
    with Mistakes(InvalidBestiary) as mistakes:
        for index, heading in enumerate(header.cells):
            if not heading:
                continue
            found = matches(heading, options) if len(heading) > 2 or exact(heading, options) else []
            if len(found) > 1:
                names = listed([option.name for option in found], "or")
                mistakes.add((header.number,), f"{quoted(heading)} could be {names}. Write more of the name.")
            elif not found:
                hint = did_you_mean(heading, options) or " Remove that column, or call it notes."
                mistakes.add((header.number,), f"a template in {game_name} has no {quoted(heading)}.{hint}")
            elif found[0] in columns.values():
                mistakes.add((header.number,), f"two columns are for {found[0].name}. Keep one.")
            else:
                columns[index] = found[0]
    return columns


def _cells_by_column(row: Row, columns: Mapping[int, Named]) -> dict[Named, str]:
    """Return the cells that are filled in."""
    cells = {}
    for index, cell in enumerate(row.cells):
        if cell in _NOTHING:
            continue
        if index not in columns:
            raise Refusal(f"{quoted(cell)} is in column {index + 1}, which has no heading.")
        cells[columns[index]] = cell
    return cells


def _read_template(cells: Mapping[Named, str], numbers: Sequence[Named], average: Character) -> Character:
    """Return the NPC template that one spreadsheet row describes. `average` fills in what it leaves out."""
    template, given = average.but(status=Status.TEMPLATE), {}
    with Mistakes() as mistakes:
        if _NAME not in cells:
            mistakes.add((), "this row has no name.")
        for column, cell in cells.items():
            with mistakes.at(column.name):
                if column == _NAME:
                    template = template.but(name=character_name(cell))
                elif column in numbers:
                    given[column.name] = _read_number(cell)
                elif column in _GEAR:
                    template = _equipped(template, cell)
                else:
                    template = template.with_parts(**{column.name: about.read_text(column.name, cell)})
    return template.but(sheet=template.game.require_editing().with_template_numbers(template.sheet, given))


def _read_number(cell: str) -> int:
    """Parse a spreadsheet cell as a whole number, and refuse dice."""
    if "d" in cell.casefold() and looks_like_dice(cell):
        raise Refusal(f"a template takes whole numbers, and {quoted(cell)} is dice.")
    return read_whole_number(_THOUSANDS_SPACE.sub(",", cell), low=-limits.LARGEST_NUMBER)


def _equipped(template: Character, typed: str) -> Character:
    """Return the template with the named weapon, armour or shield equipped, unless the name is "none"."""
    if key(typed) == "none":
        return template
    gear = template.game.require_gear()
    items = gear.items(template.sheet)
    if item := exact(typed, items):
        return template.but(sheet=gear.equip(template.sheet, item.name, by_gm=True))
    raise Refusal(f"{template.game.name} has no {quoted(typed)}.{did_you_mean(typed, items)}")
