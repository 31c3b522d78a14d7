"""Price every legal move of a position that you type in, or of a record.

Ten cards ask about the draw, and eleven about the discard.
"""

import argparse
import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gin_env.game.outcome import Outcome
    from gin_env.game.view import View

    _Question = tuple[View, str, dict[str, Any], list[str], Sequence[Outcome]]
    """The position, the rival's name, its place in a record, notes, and the earlier rounds."""

CARD_LISTS = ("hand", "pile", "rival_took", "just_took", "upcard")
TYPED_ONLY = (*CARD_LISTS, "scores", "rules", "house")
UNPRICED_RULES = ("swap_after_void", "next_dealer")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    typed = parser.add_argument_group("a position that you type in")
    for name, meaning in (
        ("--hand", "your ten or eleven cards, like As 10d 7♥"),
        ("--pile", "the discard pile, bottom first"),
        ("--rival-took", "what the rival took from the pile and still holds"),
        ("--just-took", "which of eleven cards you have just taken from the pile"),
        (
            "--upcard",
            "the round's opening upcard, which can set the limit and the multiplier",
        ),
    ):
        typed.add_argument(name, nargs="*", action="extend", metavar="CARDS", help=meaning)
    typed.add_argument("--scores", nargs="+", metavar="MINE,THEIRS", help="(default: 0,0)")
    typed.add_argument("--rules", metavar="R", help="a preset (default: standard)")
    typed.add_argument(
        "--house", action="append", metavar="FIELD=VALUE", help="change a rule; may be repeated"
    )
    recorded = parser.add_argument_group("a position from a record")
    recorded.add_argument("record", nargs="?", metavar="RECORD", help="a saved match")
    recorded.add_argument("--round", type=int, metavar="N", help="from 1 (default: the last)")
    recorded.add_argument(
        "--move", type=int, metavar="N", help="as `replay` numbers it (default: the latest)"
    )
    parser.add_argument(
        "--coach",
        default="champion",
        metavar="SPEC",
        help="a level, a checkpoint or a run (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="for the sampled deals")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def run(args: argparse.Namespace) -> None:
    from ..coach import analyze, load_coach
    from ..play.terminal.advising import show_analysis
    from ..play.terminal.screen import Screen
    from ..processes import say

    view, rival, source, notes, results = _typed(args) if args.record is None else _recorded(args)
    coach = load_coach(args.coach)
    analysis = analyze(coach, view, rival=rival, seed=args.seed, results=results)
    caution = coach.caution(view.rules)
    if not args.json:
        show_analysis(Screen(), view, analysis, source, [*notes, caution] if caution else notes)
        return
    if caution:
        say(caution)
    position = {
        "rules": view.rules.to_json(),
        "seat": view.seat,
        "scores": view.scores,
        "hand": view.hand,
        "pile": view.pile,
        "rival_took": view.rival_known,
        "stock_size": view.stock_size,
        "upcard": view.opening_upcard,
        "knock_limit": view.knock_limit,
        "multiplier": view.multiplier,
        "notes": notes,
    }
    print(json.dumps({"format": "gin-analysis/1", **source, **position, **analysis.to_json()}))


def _typed(args: argparse.Namespace) -> "_Question":
    from gin_env import GinError, with_house_rules
    from gin_env.errors import quote

    from ..coach import typed_position

    if args.hand is None:
        raise GinError("name a RECORD, or type a position with --hand")
    if args.round is not None or args.move is not None:
        raise GinError("--round and --move need a RECORD")
    text = " ".join(args.scores or ["0,0"])
    found = re.fullmatch(r"\s*(\d{1,9})(?:\s*[,;:/–-]\s*|\s+)(\d{1,9})\s*", text)
    if not found:
        raise GinError(f"--scores takes yours and then the rival's, like 95,40, not {quote(text)}")
    cards = {name: " ".join(vars(args)[name] or ()) for name in CARD_LISTS}
    rules = with_house_rules(args.rules or "standard", args.house)
    scores = int(found[1]), int(found[2])
    view = typed_position(scores=scores, rules=rules, **cards)
    return view, "", {}, _notes(args, view), ()


def _notes(args: argparse.Namespace, view: "View") -> list[str]:
    """What was supposed about a typed position, and which of its house rules do not count."""
    from gin_env.game.notation import pretty_card
    from gin_env.game.rules import resolve_rules

    from ..coach.text.words import phrase
    from ..play.account import idle_rules

    rules, notes = view.rules, idle_rules(view.rules)
    changed = rules.changes_from(resolve_rules(args.rules or "standard"))
    notes += [f"The rule {name} changes no price." for name in changed if name in UNPRICED_RULES]
    if "max_rounds" in changed:
        notes.append("A match that is cut off has no winner, and counts here as half a win.")
    if rules.box_bonus and any(view.scores):
        notes.append("The tally leaves out the boxes of earlier rounds, which are not known.")
    if not args.upcard and (rules.upcard_sets_limit or rules.spades_double):
        card = pretty_card(view.opening_upcard)
        supposed = phrase("supposed_upcard", card=card, limit=view.knock_limit)
        notes.append(f"{supposed} Name it with --upcard.")
    return notes


def _recorded(args: argparse.Namespace) -> "_Question":
    from gin_env import GinError, Record

    from ..coach.positions import recorded_position
    from ..narration import Person
    from ..play.terminal.display import short_names

    for name in TYPED_ONLY:
        if vars(args)[name] is not None:
            raise GinError(f"--{name.replace('_', '-')} is for a typed position, not for a RECORD")
    record = Record.load(args.record)
    view, round_number, move = recorded_position(record, args.round, args.move)
    played = next(iter(record.rounds[round_number - 1].moves[move - 1 :]), None)
    source = {"round": round_number, "move_number": move, "played": played}
    mover = Person(short_names(record.players)[view.seat])
    whose = (
        f"This is {mover.object}'s move. The hand and the chances are theirs, "
        f'and "you" means {mover.object}.'
    )
    results = record.replay().results[: round_number - 1]
    return view, record.players[1 - view.seat], source, [] if mover.is_you else [whose], results
