"""Before and after a match: resume or start one, and say where it is kept."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from gin_env.errors import GinError, quote
from gin_env.game.match import Game
from gin_env.game.record import Record
from gin_env.game.rules import RulesLike, require_full_game
from gin_env.storage.jsontext import printable

from ...agent import Agent
from ...coach import load_coach
from ...processes import shell_command
from ...registry import NAMES, load_on_one_thread, runs_code, searches, split_prefix
from ..account import rules_phrase
from ..labels import LONGEST_LABEL, label_and_spec
from .commands import Command
from .match import RIVAL, Match
from .saves import SaveFile
from .screen import Screen

DEFAULT_RIVAL = "champion"
RIVAL_FOLDER = "rival_folder"
"""A key of the saved record: where a rival that runs code was named, and so what its spec means."""
RIVAL_SPEC = "rival_spec"
"""Another such key: the rival's spec, when the record's players hold its label instead."""


def play(
    rival: str | None = None,
    rules: RulesLike | None = None,
    seed: int | None = None,
    save: Path | None = None,
    new: bool = False,
    coach: str | None = None,
) -> None:
    """Resume the saved match, unless `new` is set or the other arguments describe another."""
    with suppress(ImportError):
        import readline  # noqa: F401  Gives `input` its editing keys.

    screen, adviser = Screen(), load_coach(coach or "champion")
    with_coach = ["--coach", _lasting_spec(coach)] if coach else []
    saves = SaveFile(screen, save)
    label, spec = label_and_spec(rival or DEFAULT_RIVAL)
    spec = _lasting_spec(spec)
    wanted = _new_record(label or spec, spec, rules or "standard", seed)
    saved = saves.load()
    resuming = (
        saved is not None
        and not new
        and not saved.replay().is_over
        and (rival is None or _spec_in(saved) == spec)
        and label in (None, saved.players[RIVAL])
        and (rules is None or saved.rules == wanted.rules)
        and (seed is None or _first_deck(saved) == _first_deck(wanted))
    )
    record = saved if saved and resuming else wanted
    name, spec = record.players[RIVAL], _spec_in(record)
    if searches(spec):
        require_full_game(record.rules, f"{spec}'s search")
    with ExitStack() as cleanup:
        is_from_save = resuming and rival is None
        if is_from_save and runs_code(spec):
            cleanup.enter_context(_in_rivals_folder(record, saves))
        notes = {RIVAL_FOLDER: str(Path.cwd())} if runs_code(spec) and not saves.is_named else {}
        agent = _saved_rival(spec, saves) if is_from_save else load_on_one_thread(spec)
        cleanup.enter_context(agent)
        try:
            if saved and not resuming:
                _keep(saved.replay(), saves)
            while True:
                record = replace(record, extras={**record.extras, **notes})
                opening = "Resuming your match" if resuming else "A new match"
                shown = name if name == spec else printable(name, LONGEST_LABEL)
                screen.say(f"{opening} against {shown}, with {rules_phrase(record.rules)}.")
                coached = "" if record.rules.is_small else ", or hint for advice"
                screen.say(f"Type help for the commands{coached}.")
                match = Match(screen, saves, record, agent, adviser, seed)
                if match.run() != Command.NEW:
                    break
                _keep(match.game, saves)
                record, resuming, seed = _new_record(name, spec, record.rules, None), False, None
        except KeyboardInterrupt:
            screen.say()
            _say_how_to_resume(screen, saves, spec, with_coach)
            raise
    if match.game.is_over:
        _say_how_to_review(screen, saves, None if record.rules.is_small else with_coach)
    else:
        _say_how_to_resume(screen, saves, spec, with_coach)


def _new_record(name: str, spec: str, rules: RulesLike, seed: int | None) -> Record:
    record = Record.from_game(Game(rules, seed), ("you", name))
    return record if name == spec else replace(record, extras={RIVAL_SPEC: spec})


def _spec_in(record: Record) -> str:
    spec = record.extras.get(RIVAL_SPEC)
    return spec if isinstance(spec, str) else record.players[RIVAL]


def _first_deck(record: Record) -> list[tuple[str, ...]]:
    return [each.deck for each in record.rounds[:1]]


def _lasting_spec(spec: str) -> str:
    """A checkpoint's path is made absolute, so that the match resumes from any folder."""
    prefix, spec = split_prefix(spec)
    if spec.strip().lower() in NAMES:
        return prefix + spec.strip().lower()
    path = os.path.expanduser(spec)  # noqa: PTH111 (Path's own can raise)
    return prefix + (str(Path(path).absolute()) if os.path.lexists(path) else spec)


@contextmanager
def _in_rivals_folder(record: Record, saves: SaveFile) -> Iterator[None]:
    """Go back to where the saved rival was named, so that its spec means the same code."""
    spec, folder = _spec_in(record), record.extras.get(RIVAL_FOLDER)
    # A named file may have come from someone else, and must not choose a program to run.
    if saves.is_named or not isinstance(folder, str):
        raise GinError(
            f"the rival in {saves.path} is a program, {quote(spec, 200)}; "
            "if you trust it, name it with --rival"
        )
    if not os.path.isdir(folder):  # noqa: PTH112 (Path's own can raise)
        raise GinError(
            f"the rival in {saves.path}, {quote(spec, 200)}, ran in {folder}, which has gone; "
            "name it with --rival, or start another match with --new"
        )
    # `python -m` lets modules be imported from the current folder, where a namesake may lie.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd()]
    with chdir(folder):
        yield


def _saved_rival(spec: str, saves: SaveFile) -> Agent:
    try:
        return load_on_one_thread(spec)
    except GinError as error:
        raise GinError(f"cannot resume {saves.path}: {error}; --new starts another match") from None


def _keep(game: Game, saves: SaveFile) -> None:
    """Make room for a new match. A deal in which nobody has moved is not worth a file."""
    if game.rounds[0].moves and saves.holds_our_match:
        resumable = "" if game.is_over else " (resume it with --save FILE)"
        saves.set_aside(f"Your last match is kept{resumable}:")


def _say_how_to_resume(screen: Screen, saves: SaveFile, spec: str, options: list[str]) -> None:
    if not saves.is_saved:
        screen.say("This match could not be saved.")
        return
    command = ["gin-rummy", "play", "--terminal", *options]
    if saves.is_named:
        command += ["--save", str(saves.path), *(["--rival", spec] if runs_code(spec) else [])]
    screen.say("Your match is saved. To carry on:")
    screen.copyable(shell_command(command))


def _say_how_to_review(screen: Screen, saves: SaveFile, options: list[str] | None) -> None:
    """`options` are those of `review`, or None if the coach cannot review this match."""
    if not saves.is_saved:
        screen.say("This match could not be saved, so there is no record to review.")
        return
    path = saves.path
    if saves.is_named:
        screen.say("Its record is:")
        screen.copyable(str(path))
    else:
        path = saves.set_aside("Its record is:")
    if options is not None:
        screen.say("To go through it with the coach:")
        screen.copyable(shell_command(["gin-rummy", "review", str(path), *options]))
