"""The stakes, as far as a `cards-v3` observation shows them."""

import numpy as np

from gin_env.core.cards import BIT, RANKS, SPADES
from gin_env.core.state import Views, blank_views
from gin_env.game.rules import Rules
from gin_env.observations import cards, cards_hand, house
from gin_env.observations.memory import LIMIT_VARIES

from ..dense import Floats


def stakes_shown(observations: Floats) -> Views:
    """Views that hold only the rules, the scores and the candidate cards.

    What the encoding leaves out is taken from the standard rules: the target, unless a seat needs
    more than that, and how much more big gin pays than gin.
    """
    usual, views = Rules(), blank_views(len(observations))
    row, extra = observations[:, cards.TABLE_START :].T, observations[:, cards.SIZE :].T
    table = views["table"]
    rules = table["rules"]
    rules[:] = usual.to_record()

    def whole(numbers: Floats) -> np.ndarray:
        return numbers.round().clip(0, 1000)

    needs = whole(50 + 50 * row[cards_hand.NEEDED : cards_hand.NEEDED + 2]).clip(1)
    rules["target_score"] = needs.max(0, initial=usual.target_score)
    table["scores"] = (rules["target_score"] - needs).T
    rules["knock_limit"] = table["knock_limit"] = whole(10 * row[cards_hand.LIMIT])
    rules["upcard_sets_limit"] = observations[:, cards.MEMORY_START + LIMIT_VARIES]
    rules["gin_bonus"] = whole(25 * row[cards_hand.GIN_BONUS])
    rules["big_gin_bonus"] = rules["gin_bonus"] + usual.big_gin_bonus - usual.gin_bonus
    rules["undercut_bonus"] = whole(25 * row[cards_hand.UNDERCUT_BONUS])
    rules["big_gin"] = row[cards_hand.BIG_GIN_ALLOWED]
    rules["box_bonus"], rules["game_bonus"] = whole(1000 * extra[[house.BOX, house.GAME]])
    rules["spades_double"], rules["shutout_doubles"] = extra[[house.SPADES_DOUBLE, house.SHUTOUT]]
    table["upcard"] = SPADES * RANKS * (extra[house.DOUBLED] > 0)
    ids = observations[:, cards.IDS_START : cards.SLOTS_START].astype(np.int64)
    views["hand"] = np.bitwise_or.reduce(BIT[ids] * (ids != cards.EMPTY), 1)
    return views
