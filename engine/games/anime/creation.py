"""Making a d100 character: the attributes, and then a pool of points for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.dice.rolls import Dice, Throw, throw
from engine.errors import Refusal
from engine.games.anime import book, display, points
from engine.games.anime.sheet import AnimeSheet
from engine.games.common import add_amounts, split_by_weight, without_zeros
from engine.games.creation_forms import SWAP, NumberField, halves, number_form, read_number_form, read_swap, swap_menu
from engine.rules.screens import Form, Section, Step
from engine.rules.sheets import FREE_ENTRY, Answers, Draft, Option
from engine.text.names import Named
from engine.text.wording import count

_SCORES = "scores"
_ATTRIBUTES = list(book.SKILL_WEIGHTS)
_ATTRIBUTES_BY_FORM = halves(_ATTRIBUTES)
_KATANA_DAMAGE = 10
_COUNTED_IN_FOURS = {"Damage", "Toughness", "Recovery", "Languages"}
_EXTRA_WEIGHTS = {"Blade": 3, "Hit Points": 2, "Combat": 2, "Acrobatics": 1, "Awareness": 1}


def _scores(draft: Draft) -> dict[str, int]:
    """Return a new character's attribute scores as they have been placed, typed or rolled."""
    if _SCORES in draft.answers or not draft.throws:
        return draft.answers.get(_SCORES, {})
    rolled = draft.throws[0]
    kept = [face for position, face in enumerate(rolled.faces) if position not in rolled.dropped]
    return dict(zip(_ATTRIBUTES, kept, strict=True))


def _budgets(draft: Draft) -> dict[str, int]:
    """Return the skill points that a new character gets in each pool. One that is typed in has no budgets."""
    if not draft.throws:
        return {}
    return {**{name: score // 2 for name, score in _scores(draft).items()}, book.EXTRA: draft.throws[1].total}


def _attribute_fields(form_key: str) -> list[NumberField]:
    """Return a number field for each attribute on the creation form with this key."""
    return [NumberField(name, 1, 100) for name in _ATTRIBUTES_BY_FORM[form_key]]


def _attributes_step(draft: Draft, summary: Section) -> Step:
    """Return the creation screen on which attributes are shown, swapped or typed in."""
    scores, budgets = _scores(draft), _budgets(draft)
    if not draft.throws:
        forms = tuple(
            number_form(key, f"{names[0]} to {names[-1]}", "Attributes, 1 to 100", _attribute_fields(key), scores)
            for key, names in _ATTRIBUTES_BY_FORM.items()
        )
        typed = [Section(name, value=str(scores.get(name, "–"))) for name in _ATTRIBUTES]
        return Step("Attributes", "Type in the eight attributes.", (*typed, summary), forms)
    rolled = [Section(name, value=str(scores[name]), note=count(budgets[name], "point")) for name in _ATTRIBUTES]
    sections = (*rolled, Section("Extra 1d100", note=count(budgets[book.EXTRA], "point")), summary)
    prompt = "Each attribute gives half its score in skill points."
    if draft.method == book.IN_ORDER.id:
        return Step("Attributes", prompt, sections)
    for position in draft.throws[0].dropped:
        prompt += f" The lowest roll, {draft.throws[0].faces[position]}, is dropped."
    menu = swap_menu(Named(name, str(scores[name])) for name in _ATTRIBUTES)
    return Step("Attributes", f"{prompt} Swap them until they suit you.", sections, picks=(menu,))


def _pool_form(draft: Draft, sheet: AnimeSheet, pool: str) -> Form:
    """Make the form for sharing out one pool of points."""
    if budgets := _budgets(draft):
        label = f"{pool} · {sheet.unspent(pool)}" if sheet.unspent(pool) else pool
        title = f"{pool}: share out {count(budgets[pool], 'point')}"
    else:
        label = title = "Other Skills" if pool == book.EXTRA else pool
    amounts = draft.answers.get(pool, {})
    if pool == book.EXTRA:
        return Form(pool, label, title, (points.extra_points_field(sheet, amounts),))
    fields = [NumberField(name, hint=sheet.rules.skills[name].about) for name in book.SKILL_WEIGHTS[pool]]
    return number_form(pool, label, title, fields, dict.fromkeys(book.SKILL_WEIGHTS[pool], 0) | amounts)


def _skills_step(draft: Draft, sheet: AnimeSheet, summary: Section) -> Step:
    """Return the creation screen on which skill points are spent, with a warning if HP is low."""
    prompt = "Type in the skills."
    if draft.throws:
        prompt = "Tap a pool to spend its points. What you leave is kept for later."
    warning = ""
    if sheet.max_hp <= _KATANA_DAMAGE:
        warning = f"Only {sheet.max_hp} HP, and a katana does {_KATANA_DAMAGE}. Hit Points, under Build, raises it."
    forms = tuple(_pool_form(draft, sheet, pool) for pool in (*_ATTRIBUTES, book.EXTRA))
    sections = []
    for section in display.skill_sections(sheet):
        trained = tuple((skill, value) for skill, value in section.rows if value != "0")
        sections.append(replace(section, rows=trained))
    return Step("Skills", prompt, (*sections, summary), forms, warning=warning)


def _with_scores(draft: Draft, scores: dict[str, int]) -> Answers:
    """Return the answers with new scores, scaling down any pool that can no longer pay for its skills."""
    answers = {**draft.answers, _SCORES: scores}
    for name, score in scores.items():
        if sum(answers.get(name, {}).values()) > score // 2:
            answers[name] = split_by_weight(score // 2, answers[name])
    return answers


def _usual_spread(pool: str, available: int) -> dict[str, int]:
    """Share out a pool by the usual weights, moving any points that would buy nothing to its main skill."""
    shares = split_by_weight(available, book.SKILL_WEIGHTS[pool])
    favourite = max(
        (name for name in shares if name not in _COUNTED_IN_FOURS), key=lambda name: book.SKILL_WEIGHTS[pool][name]
    )
    for name in _COUNTED_IN_FOURS & shares.keys():
        shares[favourite] += shares[name] % 4
        shares[name] -= shares[name] % 4
    return shares


@dataclass(frozen=True)
class Creation:
    """Implements the `Creation` protocol for the d100 game."""

    blank: AnimeSheet

    def methods(self) -> Sequence[Option]:
        """Return the ways of making a character: the table's rolling method, and then free entry."""
        return [*(option for option in book.METHOD.options if option.id == self.blank.rules.method), FREE_ENTRY]

    def roll(self, method: str, dice: Dice) -> tuple[Throw, ...]:
        """Roll a new character's attributes and extra skill points on d100s. Free entry rolls nothing."""
        if method == FREE_ENTRY.id:
            return ()
        scores = throw(dice, 9 if method == book.DROP_LOWEST.id else 8, 100)
        if method == book.DROP_LOWEST.id:
            scores = scores.but(dropped=(scores.faces.index(min(scores.faces)),))
        return scores, throw(dice, 1, 100)

    def _sheet(self, draft: Draft) -> AnimeSheet:
        """Build the sheet that the draft's attributes and skill purchases make so far."""
        left = {pool: budget - sum(draft.answers.get(pool, {}).values()) for pool, budget in _budgets(draft).items()}
        scores = _scores(draft)
        attributes = {name: scores.get(name, 0) for name in _ATTRIBUTES}
        sheet = self.blank.but(attributes=attributes, points=without_zeros(left))
        for pool in (*_ATTRIBUTES, book.EXTRA):
            sheet = points.buy(sheet, draft.answers.get(pool, {}))
        return sheet

    def steps(self, draft: Draft) -> Sequence[Step]:
        """Return the two screens of character creation: attributes, and then skills."""
        sheet = self._sheet(draft)
        bought = (("HP", str(sheet.max_hp)), ("Damage", f"+{sheet.damage_bonus}"), ("Speed", f"{sheet.speed} km/h"))
        left = f"{count(sum(sheet.points.values()), 'point')} left" if draft.throws else ""
        summary = Section("So far", bought, note=left)
        return _attributes_step(draft, summary), _skills_step(draft, sheet, summary)

    def answer(self, draft: Draft, key: str, values: Sequence[str]) -> Answers:
        """Return the draft's answers after a swap, a form of attributes or a form of skill points is submitted."""
        scores = _scores(draft)
        if key == SWAP:
            return _with_scores(draft, scores | read_swap(scores, values))
        if key in _ATTRIBUTES_BY_FORM:
            return {**draft.answers, _SCORES: scores | read_number_form(_attribute_fields(key), values)}
        amounts = points.read_pool(self._sheet(draft.but(answers={**draft.answers, key: {}})), key, values)
        if budgets := _budgets(draft):
            points.require_points(key, amounts, budgets[key])
        answers = {**draft.answers, key: amounts}
        self._sheet(draft.but(answers=answers))  # refuses a skill that two pools together take past the limit
        return answers

    def suggest(self, draft: Draft) -> Answers:
        """Return the draft's answers with any missing attributes filled in and its skill points spent as usual."""
        if not draft.throws:
            scores = {**dict.fromkeys(_ATTRIBUTES, 50), **_scores(draft)}
            usual = {name: _usual_spread(name, scores[name] // 2) for name in _ATTRIBUTES}
            return {**usual, **draft.answers, _SCORES: scores}
        if draft.method != book.IN_ORDER.id and not draft.answers:
            best = sorted(_scores(draft).values(), reverse=True)
            draft = draft.but(answers={_SCORES: dict(zip(book.BEST_FIRST, best, strict=True))})
        answers, sheet = dict(draft.answers), self._sheet(draft)
        for name in _ATTRIBUTES:
            answers[name] = add_amounts(answers.get(name, {}), _usual_spread(name, sheet.unspent(name)))
        # Extra points go first to surviving one katana cut.
        sheet = self._sheet(draft.but(answers=answers))
        to_survive = min(sheet.unspent(book.EXTRA), max(0, _KATANA_DAMAGE + 1 - sheet.skill("Hit Points")))
        extra = add_amounts(
            split_by_weight(sheet.unspent(book.EXTRA) - to_survive, _EXTRA_WEIGHTS), {"Hit Points": to_survive}
        )
        return {**answers, book.EXTRA: add_amounts(answers.get(book.EXTRA, {}), extra)}

    def finish(self, draft: Draft) -> AnimeSheet:
        """Return the finished sheet, armed for its best weapon skill, or refuse if an attribute is missing."""
        if missing := [name for name in _ATTRIBUTES if name not in _scores(draft)]:
            raise Refusal(f"{missing[0]} has no score yet. Go Back and type it in.")
        sheet = self._sheet(draft)
        best = max(book.FIRST_WEAPONS, key=sheet.skill)
        return sheet.but(weapon=book.FIRST_WEAPONS[best]) if sheet.skill(best) else sheet
