"""The rules again, slow and obvious. Cards are text, and nothing here comes from the engine."""

from functools import lru_cache
from itertools import combinations

RANKS = "A23456789TJQK"
SUITS = "cdhs"
DECK = [rank + suit for suit in SUITS for rank in RANKS]

SETS = [
    frozenset(rank + suit for suit in suits)
    for rank in RANKS
    for size in (3, 4)
    for suits in combinations(SUITS, size)
]
RUNS = [
    frozenset(rank + suit for rank in RANKS[low:high])
    for suit in SUITS
    for low in range(len(RANKS))
    for high in range(low + 3, len(RANKS) + 1)
]
MELDS = frozenset(SETS + RUNS)


def deck_of(rules):
    return [rank + suit for suit in SUITS[: rules.num_suits] for rank in RANKS[: rules.num_ranks]]


def value(card):
    return min(RANKS.index(card[0]) + 1, 10)


def points(cards):
    return sum(map(value, cards))


def arrangements(cards):
    """Every way to choose melds that share no card, the choice of none included."""
    found = [frozenset()]
    for meld in filter(frozenset(cards).issuperset, MELDS):
        found += [melds | {meld} for melds in found if all(map(meld.isdisjoint, melds))]
    return found


def unmelded(cards, melds):
    return set(cards).difference(*melds)


def deadwood(cards):
    return _deadwood(frozenset(cards))


@lru_cache(maxsize=4096)
def _deadwood(cards):
    return min(points(unmelded(cards, melds)) for melds in arrangements(cards))


def fits(card, meld):
    return card not in meld and meld | {card} in MELDS


def knocker_arrangements(hand, pile=(), deck=DECK):
    """Those with the least deadwood and then the fewest cards that might be laid off."""
    possible = set(deck) - set(hand) - set(pile)

    def exposure(melds):
        return sum(any(fits(card, meld) for meld in melds) for card in possible)

    least = deadwood(hand)
    best = [melds for melds in arrangements(hand) if points(unmelded(hand, melds)) == least]
    fewest = min(map(exposure, best))
    return [melds for melds in best if exposure(melds) == fewest]


@lru_cache(maxsize=4096)
def _deadwood_after_layoffs(hand, melds):
    options = [deadwood(hand)]
    for meld in melds:
        for card in hand:
            if fits(card, meld):
                longer = melds - {meld} | {meld | {card}}
                options.append(_deadwood_after_layoffs(hand - {card}, longer))
    return min(options)


def showdown(rules, knocker, melds, defender, upcard="2c"):
    """The ending, its points, and both deadwoods, when the knocker shows these melds."""
    times = 2 if rules.spades_double and upcard[1] == "s" else 1
    own = points(unmelded(knocker, melds))
    other = _deadwood_after_layoffs(frozenset(defender), melds) if own else deadwood(defender)
    if len(knocker) > rules.hand_size:
        return "big-gin", times * (rules.big_gin_bonus + other), own, other
    if own == 0:
        return "gin", times * (rules.gin_bonus + other), own, other
    if other < own or (other == own and rules.tie_undercuts):
        return "undercut", times * (rules.undercut_bonus + own - other), own, other
    return "knock", times * (other - own), own, other


class Round:
    """One round. `ending` becomes "showdown" or "void", and `to_move` then stays put."""

    def __init__(self, rules, deck, first):
        size = rules.hand_size
        self.rules, self.to_move, self.upcard = rules, first, deck[2 * size]
        self.hands = {first: set(deck[:size]), 1 - first: set(deck[size : 2 * size])}
        self.pile, self.stock = [self.upcard], list(deck[2 * size + 1 :])
        self.knock_limit = rules.knock_limit
        if rules.upcard_sets_limit:
            self.knock_limit = rules.ace_limit if self.upcard[0] == "A" else value(self.upcard)
        self.moves, self.discards = [], 0
        self.taken = self.ending = None
        self.picked_up, self.took, self.threw = ({0: set(), 1: set()} for _ in range(3))

    def legal_moves(self):
        hand = self.hands[self.to_move]
        if self.moves in ([], ["pass"]):
            return {"take", "pass"}
        if self.moves == ["pass", "pass"]:
            return {"draw"}
        if len(hand) == self.rules.hand_size:
            return {"draw", "take"}
        cards = hand - {self.taken}
        moves = {f"discard {card}" for card in cards}
        moves |= {f"knock {card}" for card in cards if deadwood(hand - {card}) <= self.knock_limit}
        if self.rules.big_gin and deadwood(hand) == 0:
            moves.add("big-gin")
        return moves

    def play(self, move):
        verb, _, card = move.partition(" ")
        hand = self.hands[self.to_move]
        self.moves.append(move)
        self.taken = None
        if card:
            hand.remove(card)
            self.picked_up[self.to_move].discard(card)
            self.threw[self.to_move].add(card)
            self.pile.append(card)
            self.discards += 1
        out_of_play = (
            len(self.stock) <= self.rules.stock_reserve or self.discards == self.rules.max_turns
        )
        if verb == "draw":
            hand.add(self.stock.pop(0))
        elif verb == "take":
            self.taken = self.pile.pop()
            hand.add(self.taken)
            self.picked_up[self.to_move].add(self.taken)
            self.took[self.to_move].add(self.taken)
        elif verb in ("knock", "big-gin"):
            self.ending = "showdown"
        elif verb == "discard" and out_of_play:
            self.ending = "void"
        else:
            self.to_move = 1 - self.to_move


def next_first(rules, first, winner):
    """The next round's non-dealer. `winner` is None after a void round."""
    if winner is None:
        return 1 - first if rules.swap_after_void else first
    dealer = {"alternate": first, "winner": winner, "loser": 1 - winner}[rules.next_dealer]
    return 1 - dealer
