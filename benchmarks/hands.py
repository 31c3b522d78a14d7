"""Compare the hand model's samples with the rival's real hands, in matches against the champion.

As in a search, a rival named `champion` is read as `anyone` after the first round of a match.
Intervals are 95%, and allow for positions that come from one game.
"""

import argparse
import sys
from itertools import islice

import numpy as np
from positions import mean_and_margin, self_play

import gin_agents
from gin_agents.model.hand_model.forward import read_round, sample_hand, write_held
from gin_agents.model.policy.agent import load_policy
from gin_agents.search import load_searcher
from gin_agents.search.searcher import rival_style
from gin_env.core.cards import BIT, CARDS
from gin_env.core.melds import deadwood
from gin_env.core.outs import count_outs
from gin_env.core.view import unseen

HANDS_A_POSITION = 4
# The most points by which the sampled hands' mean deadwood may differ from the real hands'.
WIDEST_GAP = 0.5
TURNS = {"0 or 1": (0, 1), "2 or 3": (2, 3), "4 or 5": (4, 5), "6 to 8": (6, 8), "9 up": (9, 999)}
PICKUPS = {"0": (0, 0), "1": (1, 1), "2": (2, 2), "3 up": (3, 10)}


def log_loss(probabilities: np.ndarray, truths: np.ndarray) -> float:
    return -np.log(np.where(truths, probabilities, 1 - probabilities).clip(1e-9)).mean()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rival", nargs="?", default="champion", help="who holds the hidden hand")
    parser.add_argument("--style", help="who the model is told that it is (default: the truth)")
    parser.add_argument("--games", type=int, default=4000)
    parser.add_argument("--looks", type=int, default=30, help="at each game")
    parser.add_argument("--seed", type=int, default=2001)
    args = parser.parse_args()
    champion, searcher = load_policy("champion"), load_searcher(args.style or args.rival)
    stream, held, rows = np.array([args.seed], np.uint64), np.zeros(CARDS, np.float32), []
    outs = []
    looks = self_play(champion, gin_agents.load(args.rival), args.games, args.seed)
    for games, views in islice(looks, args.looks):
        indices = np.flatnonzero(views["seat"] == 0)
        for index, beliefs in zip(indices, champion.beliefs(views[indices]), strict=True):
            view, hand = views[index], games["hands"][index, 1]
            read_round(searcher.hands, view, rival_style(searcher, view))
            write_held(searcher.hands, view, held)
            hands = [sample_hand(searcher.hands, view, stream) for _ in range(HANDS_A_POSITION)]
            sampled, real = np.array([deadwood(each) for each in hands]), deadwood(hand)
            hidden, table = unseen(view) & BIT != 0, view["table"]
            losses = [log_loss(each[hidden], hand & BIT[hidden]) for each in (held, beliefs)]
            place = index, table["turns"] // 2, int(table["known"][1]).bit_count()
            rows.append((*place, real, sampled.mean(), real <= 10, (sampled <= 10).mean(), *losses))
            counts = [count_outs(each, unseen(view), 0) for each in (hand, *hands)]
            outs.append((counts[0], np.mean(counts[1:], 0)))
    game, turn, pickups, real, guess, low, low_guess, loss, policy_loss = np.array(rows).T
    game, widest = game.astype(int), 0.0
    print("| Split | Positions | Real deadwood | Sampled, less real | 10 or less: real, sampled |")
    for label, values, splits in (("Turns", turn, TURNS), ("Pickups", pickups, PICKUPS)):
        for name, (least, most) in splits.items():
            part = (least <= values) & (values <= most)
            gap, margin = mean_and_margin((guess - real)[part], game[part])
            widest = max(widest, abs(gap))
            print(
                f"| {label}: {name} | {part.sum():,} | {real[part].mean():.1f} | {gap:+.2f} ± "
                f"{margin:.2f} | {low[part].mean():.1%}, {low_guess[part].mean():.1%} |"
            )
    real_outs, sampled_outs = np.array(outs).transpose(1, 2, 0)
    for name, kind in (("outs", 0), ("outs to gin", 2)):
        gap, margin = mean_and_margin(sampled_outs[kind] - real_outs[kind], game)
        print(f"{name}: {real_outs[kind].mean():.3f}; sampled, less real {gap:+.3f} ± {margin:.3f}")
    gap, margin = mean_and_margin(policy_loss - loss, game)
    print(f"log-loss a card: {loss.mean():.4f}, below the policy's by {gap:.4f} ± {margin:.4f}")
    return int(widest > WIDEST_GAP)


if __name__ == "__main__":
    sys.exit(main())
