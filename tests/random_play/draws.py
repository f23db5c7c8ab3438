"""Moves on random tables and decks, and the rule that a deck deals no card twice before a shuffle."""

from engine.journal.events import EVENTS, Drew, Preparation, Prepared, Shuffled
from tests.random_play.play import SECRET, move

CARDS = ["Key", "Well", "Crow", "Moon", "Tower"]


async def _make(play, name, rows, **options):
    return await play.use(
        play.gm, "house random-table", name=name, file=("rows.txt", "\n".join(rows).encode()), **options
    )


async def _make_deck(play):
    await _make(play, "Omens", play.random.sample(CARDS, play.number(3, 5)), deck=True, players=True)


async def _ensure_deck(play):
    if not await play.gm.suggestions("draw", "name", "omens"):
        await _make_deck(play)


@move(1)
async def replace_a_deck(play):
    await _make_deck(play)


@move(0.3)
async def remove_a_deck(play):
    await _ensure_deck(play)
    await play.use(play.gm, "house remove", name="Omens")


@move(4)
async def draw_cards(play):
    await _ensure_deck(play)
    await play.use(play.anyone(), "draw", name="Omens", count=play.number(1, 2))


@move(1)
async def draw_a_card_by_way_of_a_table(play):
    await _ensure_deck(play)
    await _make(play, "Vision", ["{Omens} for {2d4} days"], players=play.chance(0.5))
    await play.use(play.anyone(), "draw", name="Vision")


@move(1.5)
async def shuffle(play):
    await play.tap_any(play.gm, "draw.shuffle", latest=60)


@move(1.5, reads_secrets=True)
async def draw_in_secret_from_the_shared_deck(play):
    await _ensure_deck(play)
    card = await play.use(play.gm, "draw", name="Omens", secret=True)
    if play.chance(0.5):
        await play.confirm(play.gm, card, "Reveal")


@move(1, is_secret=True)
async def draw_from_a_secret_deck(play):
    await _make(play, SECRET, [f"{SECRET} {number}" for number in range(play.number(1, 3))], deck=True)
    await play.confirm(
        play.gm, await play.use(play.gm, "draw", name=SECRET, secret=True), play.pick(["Shuffle", "Undo"])
    )


async def check_decks(play, state):
    """Among the draws that stand, none repeats a card since the deck was last shuffled or made anew."""
    rows = await play.table.rows(
        "SELECT event, kind, undone FROM lines JOIN actions ON actions.id = action_id "
        f"WHERE lines.table_id = {state.table.id} AND event IS NOT NULL "
        "AND kind IN ('draw', 'shuffle', 'random table', 'table import') ORDER BY lines.id"
    )
    if any(row.kind == "table import" and row.undone for row in rows):  # its draws are out of sight, with its deck
        return
    dealt = []
    for row in rows:
        event = EVENTS.validate_json(row.event)
        is_new_deck = event == Prepared(name="Omens", what=Preparation.MADE)  # its draws stand even if it is undone
        if is_new_deck or (event == Shuffled(name="Omens") and not row.undone):
            dealt.clear()
        elif isinstance(event, Drew) and event.name in ("Omens", "Vision") and not row.undone:
            dealt += [drawn.text.split()[0] for drawn in event.rows]
            assert len(set(dealt)) == len(dealt), f"a card was dealt twice\n  {dealt}"
