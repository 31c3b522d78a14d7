"""A position that a player describes: what is impossible about it, or a round that leads to it.

Who threw which card is not given, so the round is the shortest that fits. It is found backwards,
by taking back one turn after another.
"""

from numba import int64

from gin_env.core.actions import DRAW, PASS, TAKE
from gin_env.core.cards import BIT, FULL_DECK, HAND_SIZE, NO_CARD, count, lowest_card
from gin_env.core.deck import dealt_stock, upcard_place
from gin_env.core.jit import compiled
from gin_env.core.melds import best_discards, deadwood, unmelded
from gin_env.core.state import LOG_ACTION, GameRecord, ViewRecord
from gin_env.core.transition import deal, start_match, step
from gin_env.core.view import observe

from .records import PositionRecord, Problem

YOU, RIVAL = 0, 1
SPREADS = tuple((own, other) for own in (0.5, 0.0, 0.99) for other in (0.5, 0.0, 0.99))
"""By seat, where each pickup is put in its share of the turns. Each pair is tried in turn."""


@compiled
def build_position(position: PositionRecord, game: GameRecord, view: ViewRecord) -> int:
    """Fill `game` and seat 0's `view`, and return 0; or else return the `Problem`.

    Ten cards are before the draw, and eleven before the discard.
    """
    problem = _check(position)
    if problem:
        return problem
    hand, taken, drawn = position.hand, int64(position.just_took), NO_CARD
    is_guess = count(hand) > HAND_SIZE and taken == NO_CARD and position.pile_size == 0
    if is_guess:  # An empty pile means that a card was taken. Suppose it was the most useful one.
        taken = _most_useful(hand)
    elif count(hand) > HAND_SIZE and taken == NO_CARD:
        drawn = lowest_card(best_discards(hand, hand & ~_bit(int64(position.upcard)))[1])
    game.table.rules = position.rules
    start_match(game, YOU)
    turns = _find_round(position, taken, drawn, game)
    if turns < 0:
        return _blame(position, Problem.UPCARD_STRANDED, _bit(int64(position.upcard)), 0, 0)
    if turns >= position.rules.max_turns:
        return _blame(position, Problem.TOO_MANY_TURNS, 0, turns, 0)

    # The round's moves wait in the log, from the row after the two opening passes.
    first = turns % 2
    deal(game, first)
    game.table.scores[YOU], game.table.scores[RIVAL] = position.scores[YOU], position.scores[RIVAL]
    moves = 2 * turns + (count(hand) > HAND_SIZE)
    game.log[2 + 2 * turns, LOG_ACTION] = DRAW if taken == NO_CARD else TAKE
    for move in range(moves):
        action = int64(game.log[2 + move, LOG_ACTION])
        for _ in range(2 * (move == 0 and action == DRAW)):
            step(game, int64(PASS))
        step(game, action)
    observe(game, YOU, view)
    if is_guess:
        view.table.taken = NO_CARD
    return Problem.NONE.value


@compiled
def _bit(card: int) -> int:
    return 0 if card == NO_CARD else BIT[card]


@compiled
def _blame(position: PositionRecord, problem: Problem, cards: int, number: int, limit: int) -> int:
    position.culprit = lowest_card(cards) if cards else NO_CARD
    position.count, position.limit = number, limit
    return problem.value


@compiled
def _check(position: PositionRecord) -> int:
    hand, known, rules, pile = position.hand, position.rival_took, position.rules, 0
    for place in range(position.pile_size):
        if pile & BIT[position.pile[place]]:
            return _blame(position, Problem.TWICE_IN_PILE, BIT[position.pile[place]], 0, 0)
        pile |= BIT[position.pile[place]]
    held, taken, upcard = count(hand), _bit(int64(position.just_took)), _bit(int64(position.upcard))
    longest, scores = dealt_stock(rules) - rules.stock_reserve - count(taken), position.scores
    wrong_score = min(scores[0], scores[1]) < 0 or max(scores[0], scores[1]) >= rules.target_score
    wrong_pickup = taken != 0 and (held == HAND_SIZE or taken & hand == 0)
    for problem, is_so, cards, number, limit in (
        (Problem.IN_HAND_AND_PILE, hand & pile != 0, hand & pile, 0, 0),
        (Problem.IN_HAND_AND_PICKUPS, hand & known != 0, hand & known, 0, 0),
        (Problem.IN_PILE_AND_PICKUPS, pile & known != 0, pile & known, 0, 0),
        (Problem.HAND_SIZE, not HAND_SIZE <= held <= HAND_SIZE + 1, 0, held, 0),
        (Problem.NO_OFFER, held == HAND_SIZE and pile == 0, 0, 0, 0),
        (Problem.TOO_MANY_PICKUPS, count(known) > HAND_SIZE, 0, count(known), 0),
        (Problem.JUST_TOOK, wrong_pickup, taken, 0, 0),
        (Problem.PILE_TOO_LONG, count(pile) > longest, 0, count(pile), longest),
        (Problem.SCORE, wrong_score, 0, 0, rules.target_score - 1),
        (Problem.UPCARD_MISSING, upcard & ~(hand | pile | known) != 0, upcard, 0, 0),
    ):
        if is_so:
            return _blame(position, problem, cards, number, limit)
    return Problem.NONE.value


@compiled
def _most_useful(hand: int) -> int:
    best, cards = lowest_card(hand), hand
    while cards:
        if deadwood(hand ^ cards & -cards) > deadwood(hand ^ BIT[best]):
            best = lowest_card(cards)
        cards &= cards - 1
    return best


@compiled
def _find_round(position: PositionRecord, taken: int, drawn: int, game: GameRecord) -> int:
    """Write a round's deck and moves, with as few pickups of our own as fit. Returns its turns."""
    ten = position.hand & ~_bit(taken) & ~_bit(drawn)
    own = ten & _bit(int64(position.upcard))
    while True:
        for spreads in SPREADS:
            turns = _take_back(position, taken, drawn, own, spreads, game)
            if turns >= 0:
                return turns
        if own == ten:
            return -1
        melded = ten & ~own & ~unmelded(ten)
        own |= BIT[lowest_card(melded if melded else ten & ~own)]


@compiled
def _pickup_turns(turns: int, seat: int, pickups: int, spares_first: bool, spread: float) -> int:
    """As bits, the turns in which a seat takes a card; or -1 if it has too few. We move next."""
    start = (turns - seat) % 2
    own = (turns - start + 1) // 2
    if start == 0 and own > 0 and (spares_first or own > pickups):
        start, own = 2, own - 1
    chosen = 0
    for pickup in range(pickups):
        chosen |= 1 << start + 2 * (int64((pickup + spread) * own) // pickups)
    return chosen if count(chosen) == pickups <= own else -1


@compiled
def _take_back(
    position: PositionRecord,
    taken: int,
    drawn: int,
    own: int,
    spreads: tuple[float, float],
    game: GameRecord,
) -> int:
    """`_find_round` for one choice of our pickups, `own`. Returns -1 if that does not fit."""
    hands, upcard, known = game.hands, _bit(int64(position.upcard)), position.rival_took
    lying = position.pile_size - (taken == NO_CARD)  # The cards under the one that is on offer.
    top = int64(position.pile[lying]) if taken == NO_CARD else taken
    bottom = int64(position.pile[0]) if lying else top
    opens_with_take = upcard != 0 and (upcard != BIT[bottom] or (lying == 0 and known != 0))
    thrown_again = opens_with_take and upcard & (own | known) == 0
    turns, pickups = lying + count(own | known) + thrown_again, (own | known) & ~upcard
    takes = int64(opens_with_take)
    for seat, cards in ((YOU, own), (RIVAL, known)):
        chosen = _pickup_turns(
            turns, int64(seat), count(cards & pickups), upcard != 0, spreads[seat]
        )
        if chosen < 0:
            return -1
        takes |= chosen

    spare = FULL_DECK & ~(position.hand | known)
    for place in range(position.pile_size):
        spare ^= BIT[position.pile[place]]
    hands[YOU], hands[RIVAL] = position.hand & ~_bit(taken) & ~_bit(drawn), known
    while count(hands[RIVAL]) < HAND_SIZE:
        hands[RIVAL], spare = hands[RIVAL] | spare & -spare, spare & spare - 1
    _lay_out(game, _lay_out(game, upcard_place(position.rules) + 1 + lying, _bit(drawn)), spare)

    for turn in range(turns - 1, -1, -1):
        seat, is_take = (turns - turn) % 2, takes >> turn & 1
        game.log[2 + 2 * turn, LOG_ACTION] = TAKE if is_take else DRAW
        game.log[3 + 2 * turn, LOG_ACTION] = top
        if is_take:
            gained = upcard if turn == 0 and opens_with_take else pickups & (known if seat else own)
            gained &= hands[seat]
        else:  # The card drawn is thrown at once, unless the upcard is thrown in its place.
            gained = hands[seat] & ~pickups if BIT[top] == upcard else BIT[top]
        if not gained:
            return -1
        card = lowest_card(gained)
        hands[seat] = (hands[seat] | BIT[top]) ^ BIT[card]
        if is_take:
            top, pickups = card, pickups & ~BIT[card]
        else:
            game.deck[upcard_place(position.rules) + lying], lying = card, lying - 1
            top = int64(position.pile[lying])
    game.deck[upcard_place(position.rules)] = top
    _lay_out(game, _lay_out(game, 0, hands[turns % 2]), hands[1 - turns % 2])
    return turns


@compiled
def _lay_out(game: GameRecord, place: int, cards: int) -> int:
    """Put cards in the deck from this place on, and return the next."""
    while cards:
        game.deck[place], place, cards = lowest_card(cards), place + 1, cards & cards - 1
    return place
