"""The rules in force, in words for a language model. No sentence holds for other rules only."""

from collections.abc import Iterator
from functools import lru_cache

from .notation import RANK_LETTERS, SUIT_LETTERS
from .rules import Rules

HOW_TO_ANSWER = 'End your reply with a line that holds only "Move: " and one legal move.'
_BASICS = (
    "You are playing Gin Rummy. A card is its rank (T is ten) and its suit (c, d, h or s).\n"
    "A meld is 3 or 4 cards of a rank, or a run of 3 or more in a suit, with aces low. "
    "Deadwood is the value of your other cards; an ace is 1 and a face card 10.\n"
    "Each turn, draw from the stock or take the top of the pile, then discard. A card just "
    "taken cannot go back. The first upcard is offered to each player, to take or pass."
)


@lru_cache(maxsize=64)
def rules_text(rules: Rules, knock_limit: int) -> str:
    """`knock_limit` is this round's, which the upcard may have set."""
    paragraphs = _basics(rules), _knocking(rules, knock_limit), _rounds(rules), _match(rules)
    return "\n".join(map(" ".join, paragraphs))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _basics(rules: Rules) -> Iterator[str]:
    yield _BASICS
    if rules.is_small:
        ranks, suits = RANK_LETTERS[: rules.num_ranks], SUIT_LETTERS[: rules.num_suits]
        yield f"The deck has only the ranks {' '.join(ranks)} in the suits {' '.join(suits)}."
        yield f"Each player is dealt {rules.hand_size} cards."


def _knocking(rules: Rules, limit: int) -> Iterator[str]:
    if rules.upcard_sets_limit:
        yield f"The opening upcard's value is the knock limit, but an ace sets {rules.ace_limit}."
    if limit:
        yield f"You may knock with a discard that leaves {limit} deadwood or less."
        yield "The other player lays off on your melds, and you score the difference in deadwood."
        fewer = "no more than you" if rules.tie_undercuts else "less than you"
        yield f"If they have {fewer}, they undercut, and score it plus {rules.undercut_bonus}."
        if not rules.tie_undercuts:
            yield "Equal deadwood is your knock, for 0 points."
    else:
        yield "You may knock only with a discard that leaves no deadwood."
    yield (
        "A knock with no deadwood is gin, which allows no layoffs, and scores the other player's "
        f"deadwood plus {rules.gin_bonus}."
    )
    if rules.big_gin:
        melded = f"with all {rules.hand_size + 1} cards in melds"
        yield f"Big gin, {melded}, scores it plus {rules.big_gin_bonus} instead."
    if rules.spades_double:
        yield "A spade as the opening upcard doubles the round's points."


def _rounds(rules: Rules) -> Iterator[str]:
    yield (
        "The round is void if nobody has knocked when a turn ends with "
        f"{_counted(rules.stock_reserve, 'card')} left in the stock, or after "
        f"{_counted(rules.max_turns, 'discard')} in all."
    )
    if rules.next_dealer == "alternate" and rules.swap_after_void:
        yield "The deal alternates."
        return
    dealer = "other player" if rules.next_dealer == "alternate" else rules.next_dealer
    yield f"After a round that was won, the {dealer} deals."
    yield f"After a void round, the {'other' if rules.swap_after_void else 'same'} player deals."


def _match(rules: Rules) -> Iterator[str]:
    yield f"The first to {rules.target_score} wins."
    yield f"If nobody has after {_counted(rules.max_rounds, 'round')}, the match has no winner."
    if rules.shutout_doubles:
        yield "In the final tally, the winner's points double if the loser never scored."
    if rules.box_bonus:
        yield f"In the final tally, each player adds {rules.box_bonus} for each round scored in."
    if rules.game_bonus:
        yield f"In the final tally, the winner adds {rules.game_bonus}."
