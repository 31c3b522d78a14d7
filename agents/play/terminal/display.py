"""The table and its lookups as text. Until a round ends, all of it comes from the player's view."""

import re
from collections.abc import Sequence

from gin_env.game.hands import Arrangement
from gin_env.game.match import Game
from gin_env.game.notation import pretty_card
from gin_env.game.outcome import Outcome
from gin_env.game.rules import RULE_FIELDS, SIZES, Rules
from gin_env.game.view import Phase, View

from ...narration import (
    Narration,
    Person,
    card_list,
    counted,
    move_label,
    narrate_move,
    narrate_tally,
)
from ...search.prices import turns_left
from ..account import idle_causes
from .commands import best_throw, claims_big_gin, deadwood_without
from .screen import Screen

LOW_STOCK = 4
"""The table warns when this many draws are left."""

HELP = (
    ("d, draw", "Draw from the stock"),
    ("t, take", "Take the top card of the pile"),
    ("p, pass", "Leave the opening upcard"),
    ("7h, d 7h, discard 7h", "Discard a card (10d, td and 10♦ are all the same)"),
    ("k, k 7h, knock 7h", "Knock, throwing the best card or the one you name"),
    ("g, gin", "Go gin or big gin, whichever pays more"),
    ("h, hint", "The coach's move, and why"),
    ("m, map", "Which cards the rival probably holds"),
    ("l, history", "Every move of this round"),
    ("r, review", "The last finished round with all cards up, and what each choice cost"),
    ("review 2, review match", "Any finished round; the match so far, with luck told from skill"),
    ("figures", "Show or hide the coach's chances and margins, in hints and reviews"),
    ("terms", "What the coach's words and figures mean"),
    ("score, rules", "The score sheet; the rules in force"),
    ("Enter", "Show the table again"),
    ("new", "Start another match; this one is kept"),
    ("q, quit", "Stop; the match is saved after every move"),
)

_HOW_TO_PLAY = (
    ("Turn", "Draw or take a card, then discard one. A card just taken cannot go back."),
    ("Melds", "Three or four of a rank, or three or more in a row in a suit. Aces are low."),
    ("Deadwood", "The cards in no meld: 1 for an ace, 10 for a face card, else the number."),
    (
        "Knock",
        "Discard with deadwood within the limit. The rival lays off cards on your melds, and you "
        "score the difference in deadwood.",
    ),
    ("Undercut", "A defender with less deadwood scores a bonus + the difference."),
    ("Gin", "No deadwood: a bonus + the rival's deadwood, with no layoffs."),
    ("Void", "A round with no score, because the stock has run down."),
)


def short_names(players: Sequence[str]) -> tuple[str, str]:
    """Names that fit a column. A path or a command becomes "rival" or a seat number."""
    facing_you = any(Person(name).is_you for name in players)
    names = [
        name if re.fullmatch(r"\w[\w -]{0,13}", name) else "rival" if facing_you else f"seat {seat}"
        for seat, name in enumerate(players)
    ]
    return ("seat 0", "seat 1") if names[0].lower() == names[1].lower() else (names[0], names[1])


def hand_line(hand: Arrangement, layoffs: Sequence[Sequence[str]] = ()) -> str:
    """Melds in brackets, each with the cards laid off on it, and then the deadwood."""
    extras = [f" + {card_list(cards)}" if cards else "" for cards in layoffs] or [""] * len(
        hand.melds
    )
    melds = [f"[{card_list(meld)}{extra}]" for meld, extra in zip(hand.melds, extras, strict=True)]
    return "  ".join(filter(None, (" ".join(melds), card_list(hand.unmelded))))


def show_hands(
    screen: Screen, hands: Sequence[Arrangement], names: Sequence[str], indent: int = 2
) -> None:
    rows = zip(names, hands, strict=True)
    screen.rows(
        [(Person(name).subject, f"{hand_line(hand)}  ({hand.deadwood})") for name, hand in rows],
        indent,
    )


def score_line(scores: Sequence[int], names: Sequence[str]) -> str:
    return ", ".join(
        f"{Person(name).subject} {score}" for name, score in zip(names, scores, strict=True)
    )


def show_table(screen: Screen, view: View, hand_only: bool = False) -> None:
    rows = [] if hand_only else _public_rows(view)
    deadwood = str(view.arrangement.deadwood)
    if view.phase == Phase.DISCARD:
        deadwood += f" now, {deadwood_without(best_throw(view), view)} after your best discard"
    limit = f"knock with {view.knock_limit} or less" if view.knock_limit else "gin only"
    rows += [("Your hand", hand_line(view.arrangement)), ("Deadwood", f"{deadwood} ({limit})")]
    if view.multiplier > 1 and not hand_only:
        rows.append(("Points", "Doubled this round, as the upcard was a spade"))
    screen.say()
    screen.rows((label.ljust(len("Rival holds")), value) for label, value in rows)
    screen.say()


def _public_rows(view: View) -> list[tuple[str, str]]:
    stock, draws = counted(view.stock_size, "card"), view.stock_size - view.rules.stock_reserve
    if 0 < draws <= LOW_STOCK:
        stock += f"; the round is void after {counted(draws, 'more draw')}"
    pile = f"{card_list(view.pile)} (top)" if view.pile else "empty"
    rows = [("Stock", stock), ("Pile", pile)]
    if view.rival_known:
        rows.append(("Rival holds", f"{card_list(view.rival_known)} (taken from the pile)"))
    return rows


def question(view: View) -> str:
    """What the player can do now."""
    if view.phase == Phase.MUST_DRAW:
        return "You both passed, so draw from the stock (d)."
    if view.phase == Phase.DRAW:
        return f"Take {pretty_card(view.pile[-1])} (t), or draw from the stock (d)?"
    if view.phase != Phase.DISCARD:
        return f"Take the upcard {pretty_card(view.pile[-1])} (t), or pass (p)?"
    if claims_big_gin(view):
        return "Big gin! Type gin to claim it."
    least = deadwood_without(best_throw(view), view)
    if least == 0:
        return "Gin! Type gin to claim it."
    discard = "Discard which card"
    if view.just_taken:
        discard += f" (not {pretty_card(view.just_taken)}, just taken)"
    if least <= view.knock_limit:
        discard += f", or knock with {least} (k)"
    last = " A discard now ends the round void." if turns_left(view.data[0]["table"]) == 0 else ""
    return f"{discard}?{last}"


def show_showdown(
    screen: Screen, outcome: Outcome, narration: Narration, names: Sequence[str]
) -> None:
    screen.say()
    screen.say(narration.headline, "bold")
    rows = []
    for seat, hand in enumerate(outcome.hands):
        layoffs = outcome.layoffs_by_meld if seat == outcome.knocker else ()
        rows.append((Person(names[seat]).subject, f"{hand_line(hand, layoffs)}  ({hand.deadwood})"))
    screen.rows(rows)
    for sentence in narration.details:
        screen.say(sentence, indent=2)


def show_history(screen: Screen, view: View, names: Sequence[str]) -> None:
    screen.say(f"The opening upcard was {pretty_card(view.opening_upcard)}.", indent=2)
    turns: list[list[str]] = []
    for event in view.history:
        if event.move in ("draw", "take", "pass"):
            turns.append([])
        turns[-1].append(narrate_move(event, names))
    for number, sentences in enumerate(turns, 1):
        screen.say(f"{number:>2}. {' '.join(sentences)}", indent=2)


def show_score_sheet(screen: Screen, game: Game, names: Sequence[str]) -> None:
    rows = [["Round", " Ending", *(f" {Person(name).subject}" for name in names)]]
    if any(game.start_scores):
        rows.append(["Start", "", *map(str, game.start_scores)])
    for number, outcome in enumerate(game.results, 1):
        points = [str(outcome.points) if seat == outcome.winner else "" for seat in range(2)]
        doubled = ", doubled" if outcome.multiplier > 1 and outcome.points else ""
        rows.append([str(number), f" {move_label(outcome.kind)}{doubled}", *points])
    rows.append(["Total", "", *map(str, game.scores)])
    if game.tally and game.rules.has_tally:
        rows += [[label, "", *map(str, added)] for label, added in narrate_tally(game.tally)[1:]]
        rows.append(["Final score", "", *(str(column.total) for column in game.tally)])
    screen.rows(rows, right=True)


def show_rules(screen: Screen, rules: Rules) -> None:
    """How the game goes, and then each rule that has an effect, as the rules declare it."""
    can_knock = rules.knock_limit > 0 or rules.upcard_sets_limit
    screen.rows(row for row in _HOW_TO_PLAY if can_knock or row[0] not in ("Knock", "Undercut"))
    screen.say()
    values, idle = vars(rules), idle_causes(rules)
    hidden = {*idle, *(() if rules.is_small else SIZES)}
    shown = [rule for rule in RULE_FIELDS if rule.name not in hidden]
    screen.rows((rule.describe(values[rule.name]), rule.meaning) for rule in shown)
