"""Positions to analyse: one that a player types in, or one from a record."""

from dataclasses import replace
from itertools import combinations

from gin_env.core.cards import HAND_SIZE, NO_CARD
from gin_env.core.rules import STOCK_SIZE
from gin_env.errors import GinError, quote
from gin_env.game.hands import deadwood
from gin_env.game.match import Game
from gin_env.game.notation import CARD_NAMES, CardsLike, parse_cards
from gin_env.game.record import Record
from gin_env.game.rules import Rules, RulesLike, resolve_rules
from gin_env.game.view import View

from ..narration import counted

YOU, RIVAL = 0, 1


def typed_position(
    hand: CardsLike,
    pile: CardsLike = (),
    rival_took: CardsLike = (),
    scores: tuple[int, int] = (0, 0),
    rules: RulesLike = "standard",
    just_took: CardsLike = (),
) -> View:
    """Seat 0's view, before its draw with ten cards and before its discard with eleven.

    Who threw which card is not given, so the view has the shortest round that leads to it.
    """
    in_force = resolve_rules(rules)
    places = {"the hand": hand, "the pile": pile, "the rival's pickups": rival_took}
    cards = {place: _names(place, listed) for place, listed in places.items()}
    for one, other in combinations(cards, 2):
        for card in cards[one]:
            if card in cards[other]:
                raise GinError(f"duplicate card {card}: it is in both {one} and {other}")
    held, thrown, known = cards.values()
    taken = _names("the card just taken", just_took)
    _check_counts(held, thrown, known, taken, in_force)

    if len(held) == HAND_SIZE:
        return _game_before_drawing(held, thrown, known, scores, in_force).view(YOU)
    unnamed = not (taken or thrown)
    if unnamed:  # An empty pile means that a card was taken. Suppose it was the most useful one.
        taken = [max(held, key=lambda card: deadwood(set(held) - {card}))]
    drawn = [] if taken else held[-1:]
    before = [card for card in held if card not in taken + drawn]
    game = _game_before_drawing(before, thrown + taken, known, scores, in_force, drawn)
    while drawn and "pass" in game.legal_moves():
        game.play("pass")
    game.play("draw" if drawn else "take")
    view = game.view(YOU)
    if unnamed:
        view.data["table"]["taken"] = NO_CARD
    return view


def recorded_position(
    record: Record, round_number: int | None = None, move_number: int | None = None
) -> tuple[View, int, int]:
    """The mover's view before a move, and the round's and the move's numbers, both from 1.

    The default is the move that is due, or the last of a round that is over.
    """
    whole = record.replay()
    if not record.rounds:
        raise GinError("this record has no rounds")
    if round_number is None:
        is_unplayed = move_number and len(record.rounds) > 1 and not record.rounds[-1].moves
        round_number = len(record.rounds) - bool(is_unplayed)
    if not 1 <= round_number <= len(record.rounds):
        held = counted(len(record.rounds), "round")
        raise GinError(f"there is no round {quote(round_number)}: the record has {held}")
    played = record.rounds[round_number - 1]
    last = len(played.moves) + (round_number > len(whole.results))
    move_number = last if move_number is None else move_number
    if not 1 <= move_number <= last:
        held = counted(len(played.moves), "move")
        raise GinError(f"there is no move {quote(move_number)}: round {round_number} has {held}")
    begun = replace(played, moves=played.moves[: move_number - 1])
    game = replace(record, rounds=(*record.rounds[: round_number - 1], begun)).replay()
    return game.view(game.to_move or 0), round_number, move_number


def _names(place: str, cards: CardsLike) -> list[str]:
    try:
        return [CARD_NAMES[card] for card in parse_cards(cards)]
    except GinError as error:
        raise GinError(f"in {place}: {error}") from None


def _check_counts(
    hand: list[str], pile: list[str], known: list[str], taken: list[str], rules: Rules
) -> None:
    if len(hand) not in (HAND_SIZE, HAND_SIZE + 1):
        raise GinError(
            f"the hand has {counted(len(hand), 'card')}; "
            "give 10 to ask about the draw, or 11 to ask about the discard"
        )
    if len(hand) == HAND_SIZE and not pile:
        raise GinError("ten cards ask about the draw, so the pile needs the card on offer")
    if len(known) > HAND_SIZE:
        raise GinError(f"the rival holds 10 cards, and cannot have kept {len(known)} pickups")
    if taken and (len(taken) > 1 or len(hand) == HAND_SIZE or taken[0] not in hand):
        raise GinError("the card just taken must be one card of a hand of 11")
    most = STOCK_SIZE - rules.stock_reserve - len(taken)
    if len(pile) > most:
        raise GinError(
            f"the pile has {len(pile)} cards, but with over {most} the stock would have run out"
        )


def _game_before_drawing(
    hand: list[str],
    pile: list[str],
    known: list[str],
    scores: tuple[int, int],
    rules: Rules,
    next_draw: list[str] | None = None,
) -> Game:
    # Each draw adds a card to the pile. Pickups that outnumber the turns need some of ours too.
    turns = len(pile) - 1 + len(known) + max(len(known) - len(pile), 0)
    if turns >= rules.max_turns:
        raise GinError(f"this position takes {turns} turns, and the round would have been void")
    seats = [(turns - turn) % 2 for turn in range(turns)]
    takes = _place_pickups(seats, RIVAL, known) | _place_pickups(
        seats, YOU, hand[: turns - len(known) - len(pile) + 1]
    )
    # What lies on top before each turn, and after the last: a card that is taken then, or stays.
    staying = iter(pile)
    tops = [takes.get(turn) or next(staying) for turn in range(turns + 1)]
    dealt = [[card for card in hand if card not in takes.values()], []]
    stock: list[str] = []
    moves = [] if not turns or 0 in takes else ["pass", "pass"]
    for turn, seat in enumerate(seats):
        (dealt[seat] if turn in takes else stock).append(tops[turn + 1])
        moves += ["take" if turn in takes else "draw", f"discard {tops[turn + 1]}"]
    stock += next_draw or []
    rest = [card for card in CARD_NAMES if card not in {*hand, *pile, *known, *stock}]
    dealt[RIVAL] += [rest.pop() for _ in range(HAND_SIZE - len(dealt[RIVAL]))]
    first = seats[0] if seats else YOU
    game = Game(
        rules, 0, [[*dealt[first], *dealt[1 - first], tops[0], *stock, *rest]], first, scores
    )
    for move in moves:
        game.play(move)
    return game


def _place_pickups(seats: list[int], seat: int, cards: list[str]) -> dict[int, str]:
    """Spread the cards evenly over a seat's turns, sparing the very first if that can be done."""
    own = [turn for turn, mover in enumerate(seats) if mover == seat]
    own = own[1:] if len(own) > len(cards) and own[0] == 0 else own
    return {
        own[(2 * place + 1) * len(own) // (2 * len(cards))]: card
        for place, card in enumerate(cards)
    }
