"""The coach's word on one position as text: the hint, the analysis and the card map."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text

from gin_env.game.notation import CARD_NAMES, RANK_LETTERS, SUIT_SYMBOLS
from gin_env.game.view import View

from ...coach import Advice, Hint, TallyPrice
from ...coach.kernels.advice import HINT_MOVES
from ...coach.kernels.reasons import VISIBLE_CHANCE, VISIBLE_TALLY
from ...coach.text.words import CATALOGUE, percent
from ..account import rules_phrase
from .display import show_table
from .screen import Screen


def show_hint(screen: Screen, hint: Hint, figures: bool = False) -> None:
    screen.say(hint.sentence, "bold", 2)
    if hint.tip:
        screen.say(hint.tip, "bold", 2)
    if not figures:
        return
    for advice in hint.moves:
        standing = "the coach's move" if advice is hint.moves[0] else advice.price.gap
        screen.say(f"{advice.label}  ({standing})", indent=2)
        screen.say(advice.price.text, indent=4)
        screen.say(advice.reason, indent=4)


def show_analysis(
    screen: Screen, view: View, analysis: Hint, source: Mapping[str, Any], notes: Sequence[str] = ()
) -> None:
    """`source` has the `round`, `move_number` and move `played` of a position from a record."""
    own, other = view.scores[view.seat], view.scores[1 - view.seat]
    where = source and f"Round {source['round']}, move {source['move_number']}, seat {view.seat}. "
    screen.say(f"{where or ''}You have {own} to {other}, with {rules_phrase(view.rules)}.")
    for note in notes:
        screen.say(note, "bold")
    show_table(screen, view)
    screen.say(analysis.sentence, "bold")
    screen.say()

    def row(advice: Advice) -> list[str]:
        price = advice.price
        if isinstance(price, TallyPrice):
            worth = [
                f"{price.tally:+z.1f} ± {price.tally_margin:.1f}",
                f"{percent(price.win_chance)}%",
            ]
            cost = f"{price.tally_cost:.1f} ± {price.tally_cost_margin:.1f}"
            is_visible = price.tally_cost > VISIBLE_TALLY
        else:
            worth = [f"{percent(price.win_chance)}% ± {percent(price.win_margin)}"]
            cost = f"{percent(price.win_cost)}% ± {percent(price.win_cost_margin)}"
            is_visible = price.win_cost > VISIBLE_CHANCE
        return [
            advice.label + " (played)" * (advice.move == source.get("played")),
            *worth,
            f"{price.points:+z.1f} ± {price.points_margin:.1f}",
            "" if advice is analysis.moves[0] else cost if is_visible else price.gap,
        ]

    in_worth = ["Final tally", "Wins"] if view.rules.has_tally else ["Wins the match"]
    heads = ["Move", *in_worth, "Round points", "Behind the best"]
    screen.rows([[screen.text(head, "bold") for head in heads], *map(row, analysis.moves)])
    screen.say()
    for place, advice in enumerate(analysis.moves):
        if advice.reason and (place < HINT_MOVES or advice.move == source.get("played")):
            screen.say(advice.label, "bold", 2)
            screen.say(advice.reason, indent=4)


def show_terms(screen: Screen) -> None:
    screen.rows(CATALOGUE["glossary"].items())


def show_beliefs(screen: Screen, view: View, beliefs: Sequence[float]) -> None:
    marks = dict.fromkeys(view.pile, "·") | dict.fromkeys(view.hand, "you")
    marks |= dict.fromkeys(view.rival_known, "HAS")

    def cell(card: str, chance: float) -> Text:
        # An unseen card is never certain either way, however the estimate rounds.
        shown = marks.get(card) or ("<1" if chance < 0.005 else f"{min(chance, 0.99) * 100:.0f}")
        return screen.text(shown.rjust(3), "bold reverse" if chance >= 0.5 else "")

    cells = [cell(card, chance) for card, chance in zip(CARD_NAMES, beliefs, strict=True)]
    ranks = [rank.replace("T", "10") for rank in RANK_LETTERS]
    rows: list[list[str | Text]] = [["", *(screen.text(rank, "bold") for rank in ranks)]]
    for suit, symbol in enumerate(SUIT_SYMBOLS):
        rows.append([symbol, *cells[suit * len(ranks) : (suit + 1) * len(ranks)]])
    screen.say("The chance, in percent, that the rival holds each card:", indent=2)
    screen.rows(rows, right=True)
    screen.say("HAS: taken from the pile.  you: in your hand.  ·: in the pile.", indent=2)
