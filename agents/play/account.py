"""A saved match told from above, with every card showing."""

from collections.abc import Iterator, Sequence
from typing import Any

from gin_env.game.hands import Arrangement
from gin_env.game.match import Game
from gin_env.game.notation import pretty_card
from gin_env.game.record import Record
from gin_env.game.rules import Rules, idle_causes
from gin_env.storage.jsontext import printable

from ..narration import card_list, narrate, narrate_match, narrate_move, narrate_tally


def summarise(game: Game) -> dict[str, Any]:
    return {
        "scores": list(game.scores),
        "final_scores": game.final_scores,
        "winner": game.winner,
        "finished": game.is_over,
        "rounds": [
            {"kind": outcome.kind.value, "winner": outcome.winner, "points": outcome.points}
            for outcome in game.results
        ],
    }


def rules_phrase(rules: Rules) -> str:
    """Such as `oklahoma rules`, or `oklahoma rules (ace_limit=1)`."""
    preset, _, changes = rules.describe().partition(" with ")
    return f"{preset} rules ({changes})" if changes else f"{preset} rules"


def idle_rules(rules: Rules) -> list[str]:
    """A sentence for each rule that has been changed to no effect."""
    causes = idle_causes(rules)
    changed = [name for name in rules.changes_from(Rules()) if name in causes]
    return [f"The rule {name} has no effect, since {causes[name]}." for name in changed]


def tell(record: Record) -> Iterator[str]:
    """The lines of the account of a record that replays without error."""
    names = [printable(name) or "player" for name in record.players]
    if names[0].lower() == names[1].lower():
        names = [f"{name} (seat {seat})" for seat, name in enumerate(names)]
    yield f"{names[0]} against {names[1]}, {rules_phrase(record.rules)}"
    game = record.start()
    for number, played in enumerate(record.rounds, 1):
        opening = game.view(0)
        yield ""
        yield (
            f"Round {number}: the upcard is {pretty_card(opening.opening_upcard)}, "
            f"and the knock limit is {opening.knock_limit}."
        )
        yield from _hands([game.view(seat).arrangement for seat in range(2)], names)
        for count, move in enumerate(played.moves, 1):
            seat = game.to_move or 0
            outcome = game.play(move)
            event = game.last_event(seat)
            assert event
            yield f"  {count:3}. {narrate_move(event, names)}"
            if outcome:
                told = narrate(outcome, record.rules, names)
                yield from _hands(outcome.hands, names)
                yield from (f"  {sentence}" for sentence in (told.headline, *told.details))
                yield f"  Score: {names[0]} {game.scores[0]}, {names[1]} {game.scores[1]}."
    yield ""
    if game.is_over:
        yield narrate_match(game.scores, game.winner, names)
        if game.tally and game.rules.has_tally:
            for label, points in narrate_tally(game.tally):
                yield f"  {label}: {names[0]} {points[0]}, {names[1]} {points[1]}."
            totals = [column.total for column in game.tally]
            yield f"  Final score: {names[0]} {totals[0]}, {names[1]} {totals[1]}."
    else:
        yield f"The match is unfinished, at {game.scores[0]} to {game.scores[1]}."


def _hands(hands: Sequence[Arrangement], names: Sequence[str]) -> Iterator[str]:
    width = max(map(len, names)) + 1
    for name, hand in zip(names, hands, strict=True):
        groups = [*(f"[{card_list(meld)}]" for meld in hand.melds), card_list(hand.unmelded)]
        yield f"  {name + ':':{width}} {' '.join(groups).strip()}  ({hand.deadwood} deadwood)"
