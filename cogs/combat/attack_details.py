"""An attack's working in full, with NPCs' numbers, for a GM."""

from cogs.public import attack_card
from cogs.ui.cards import Card, Tone
from cogs.ui.roll_lines import follow_up_buttons
from cogs.ui.text import bold, joined, marked
from engine.combat.attack import Attack
from engine.rules.fighting import verdict_in_words
from engine.views.fights import attack_follow_ups, attack_view
from storage.queries.follow_ups import RollRecords
from storage.work import Work


async def details_card(work: Work, attack: Attack) -> Card:
    """Return a GM's private card of how each blow of an attack was worked out, with the NPCs' numbers."""
    characters = await work.characters.by_ids(attack.character_ids, deleted_too=True)
    fights = work.table.settings.games[attack.game].require_fights()
    lines: list[str] = []
    for index in sorted(attack.results):
        blow, result = attack.blows[index], attack.result_of(index)
        verdict = verdict_in_words(result.verdict)
        if len(attack.blows) > 1:
            verdict = f"{blow.attacker.name} → {blow.target.name} · {verdict}"
        if index not in attack.applied:
            lines.append(marked("~~{}~~ · Undone", verdict))
            continue
        lines.append(bold(verdict))
        for happening in result.happenings:
            combatant = blow.side(happening.side)
            name = characters[combatant.id].name if combatant.id in characters else combatant.name
            if text := fights.describe_step(happening, False):
                lines.append(joined([bold(name), text]))
    footer = " · ".join(f"{fighter.name} now: {fighter.health(in_public=False)}" for fighter in characters.values())
    buttons = follow_up_buttons(attack_follow_ups(attack, await RollRecords(work).open_blows(attack), for_gms=True))
    return Card(attack_card.title(attack_view(work.scene, attack)), lines, [buttons], Tone.SECRET, footer)
