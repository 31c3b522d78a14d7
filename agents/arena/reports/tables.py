"""Standings as tables."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from gin_env.core.state import VOID
from gin_env.game.outcome import Ending
from gin_env.storage.jsontext import printable

from ..stats.ratings import Rating
from ..stats.sprt import Sprt
from ..stats.standings import Results, Standings
from ..stats.statistics import Interval, MatchStats

_WIDTH_IN_A_FILE = 240


def print_standings(standings: Standings) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_FILE
    names = [printable(name, 200) for name in standings.names]
    results, anchor = standings.results | standings.unfinished, standings.anchor
    console.print(
        f"{'Round robin' if standings.round_robin else names[0]}: {standings.conditions()}.\n"
        "Every deal is played from both seats. Brackets hold 95% intervals."
    )
    if anchor is None:
        console.print(_results_table(standings, results, names), _endings_table(results, names))
    else:
        console.print(_cross_table(standings, names))
        console.print(
            f"Ratings are Bradley-Terry, on the Elo scale, with {names[anchor]} at 0.\n"
            f"Each cell is the percentage of {standings.episodes} that the row won against the "
            "column."
        )
    for pair, stats in results.items():
        for note in _notes(standings, pair, stats):
            console.print(f"{names[pair[0]]} vs {names[pair[1]]}: {note}.", soft_wrap=True)


def _notes(standings: Standings, pair: tuple[int, int], stats: MatchStats) -> Iterator[str]:
    if pair in standings.unfinished:
        done = f"{stats.matches:,} of the {standings.episodes}"
        yield f"unfinished, after {done}, which may be the shorter ones"
    for agent, illegal, moves in zip(pair, stats.illegal, stats.moves, strict=True):
        if illegal:
            name = printable(standings.names[agent], 200)
            yield f"{illegal:,} of the {moves:,} moves by {name} were illegal"
    if skill := standings.skills.get(pair):
        yield skill.text.rstrip(".")
    if stats.cut_off and standings.episode == "round":
        yield f"{stats.cut_off:,} of the rounds were void, and count as half a win each"
    elif stats.cut_off:
        yield (
            f"{stats.cut_off:,} of the matches were cut off at {standings.rules.max_rounds} "
            "rounds, and count as half a win each"
        )
    if adjusted := stats.luck_adjusted:
        yield (
            f"{adjusted.win_rate:z.1%} {_bracketed(adjusted.win_rate_ci, '.1%')} with the luck "
            f"taken out, as sure as {adjusted.variance_ratio:.1f} times the {standings.episodes}"
        )
    if standings.rules.has_tally and standings.episode == "match":
        interval = _bracketed(stats.final_margin_ci, "+z.1f")
        yield f"{stats.final_margin:+z.1f} {interval} a match in the final tally"
    if standings.sprt:
        yield _verdict(standings.sprt, stats, standings.episodes)


def _verdict(sprt: Sprt, stats: MatchStats, episodes: str) -> str:
    null, other = f"{sprt.elo0:+zg}", f"{sprt.elo1:+zg}"
    said = {
        "H0": f"accepts H0, {null} Elo rather than {other},",
        "H1": f"accepts H1, {other} Elo rather than {null},",
        None: f"is undecided between {null} and {other} Elo",
    }[sprt.decision(stats)]
    ratio = f"LLR {sprt.log_likelihood_ratio(stats):+.2f}, bounds {_bracketed(sprt.bounds, '+.2f')}"
    return f"SPRT {said} after {stats.matches:,} {episodes} ({ratio})"


def _table(labels: Sequence[str], figures: Iterable[str]) -> Table:
    """A table whose long names wrap, since cutting one may drop the part that tells it apart."""
    return Table(
        *(Column(label, overflow="fold") for label in labels),
        *(Column(figure, justify="right", overflow="fold") for figure in figures),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )


def _bracketed(interval: Interval, style: str) -> str:
    return f"[{interval[0]:{style}}, {interval[1]:{style}}]"


def _results_table(standings: Standings, results: Results, names: Sequence[str]) -> Table:
    labels = ["Agent", "Opponent"] if standings.round_robin else ["Opponent"]
    table = _table(labels, [f"{standings.episodes.capitalize()} won", "", "Points a round", ""])
    for pair, stats in results.items():
        table.add_row(
            *(names[agent] for agent in pair[-len(labels) :]),
            Text(f"{stats.win_rate:.1%}", "bold"),
            _bracketed(stats.win_rate_ci, ".1%"),
            f"{stats.points_per_round:+z.2f}",
            _bracketed(stats.points_per_round_ci, "+z.2f"),
        )
    return table


def _ending_shares(stats: MatchStats, side: int) -> list[str]:
    shares = [f"{count / stats.rounds:.1%}" for count in stats.endings[side]]
    return shares[:VOID] if side else shares


def _endings_table(results: Results, names: Sequence[str]) -> Table:
    table = _table(["Rounds won by"], [kind.value for kind in Ending])
    for pairing, stats in results.items():
        for side, agent in enumerate(pairing):
            table.add_row(names[agent], *_ending_shares(stats, side), end_section=side == 1)
    return table


def _rating_cells(rating: Rating, is_anchor: bool) -> list[Text | str]:
    if is_anchor:
        return [Text("0", "bold"), ""]
    return [Text(f"{rating.elo:+z.0f}", "bold"), _bracketed(rating.interval, "+z.0f")]


def _cross_table(standings: Standings, names: Sequence[str]) -> Table:
    ranking = standings.ranking()
    places = [str(place) for place in range(1, len(ranking) + 1)]
    table = _table(["", "Agent"], ["Rating", "", *places])
    for place, (agent, rating) in zip(places, ranking, strict=True):
        cells = [
            "·" if other == agent else f"{100 * standings.win_rate(agent, other):.1f}"
            for other, _ in ranking
        ]
        table.add_row(
            place, names[agent], *_rating_cells(rating, agent == standings.anchor), *cells
        )
    return table
