"""One match at the keyboard: read a line, play or answer it, save."""

import sys

import numpy as np

from gin_env.errors import GinError
from gin_env.game.match import Game
from gin_env.game.record import Record
from gin_env.game.view import View

from ...agent import Agent
from ...coach import Coach, hint, noticed
from ...model.policy.agent import PolicyAgent, load_policy
from ...narration import counted, narrate, narrate_match, narrate_move
from ...search.agent import SearchAgent
from . import advising, display
from .commands import Command, Move, Review, understand
from .reviewing import print_review
from .saves import SaveFile
from .screen import Screen
from .slips import second_thought

YOU, RIVAL = 0, 1


class Match:
    def __init__(
        self,
        screen: Screen,
        saves: SaveFile,
        record: Record,
        rival: Agent,
        coach: Coach,
        seed: int | None,
    ) -> None:
        self.game: Game = record.replay(seed)
        self._screen, self._saves, self._rival, self._seed = screen, saves, rival, seed
        self._resumed, self._players = record, record.players
        self._names = display.short_names(("you", record.players[RIVAL]))
        self._at_keyboard = sys.stdin is not None and sys.stdin.isatty()
        self._figures = False
        self._coach, self._caution = coach, coach.caution(record.rules)

    def run(self) -> Command | None:
        """Play to the end, or until the player asks to quit or for a new match."""
        self._saves.save(self._record())
        self._announce_round()
        for event in self.game.view(YOU).history[-2:]:
            self._screen.say(narrate_move(event, self._names))
        just_drew = False
        while not self.game.is_over:
            if self.game.to_move == RIVAL:
                self._play(self._rival.choose(self.game.view(RIVAL), self._rival_rng()))
                continue
            view = self.game.view(YOU)
            display.show_table(self._screen, view, hand_only=just_drew)
            choice = self._ask(view)
            if isinstance(choice, Command):
                return choice
            self._play(choice)
            just_drew = choice in ("draw", "take")
        self._screen.heading("The match is over")
        display.show_score_sheet(self._screen, self.game, self._names)
        self._screen.say()
        self._screen.say(narrate_match(self.game.scores, self.game.winner, self._names), "bold")
        self._say_what_was_noticed()
        if self._at_keyboard and not self.game.rules.is_small:
            self._screen.say("Go through the match with the coach? (y/n)", "bold")
            if self._read_line().strip().lower() in ("y", "yes", "r", "review"):
                self._review(Review(whole_match=True))
        return None

    def _say_what_was_noticed(self) -> None:
        policy = (
            load_policy(self._rival.policy) if isinstance(self._rival, SearchAgent) else self._rival
        )
        told = isinstance(policy, PolicyAgent) and noticed(policy, self._record(), RIVAL)
        if told:
            self._screen.say(told)

    def _record(self) -> Record:
        return self._resumed.continued(self.game)

    def _rival_rng(self) -> np.random.Generator:
        """Seeded afresh for each move, so that a resumed match goes as an unbroken one would."""
        place = len(self.game.rounds), len(self.game.rounds[-1].moves)
        return np.random.default_rng(None if self._seed is None else [self._seed, *place])

    def _announce_round(self) -> None:
        score = display.score_line(self.game.scores, self._names)
        target = self.game.rules.target_score
        self._screen.heading(f"Round {len(self.game.rounds)}: {score} (to {target})")

    def _play(self, move: str) -> None:
        outcome = self.game.play(move)
        self._saves.save(self._record())
        event = self.game.last_event(YOU)
        assert event
        self._screen.say(narrate_move(event, self._names))
        if outcome is None:
            return
        narration = narrate(outcome, self.game.rules, self._names)
        display.show_showdown(self._screen, outcome, narration, self._names)
        if not self.game.is_over:
            if not self.game.rules.is_small:
                self._screen.say("Type review to go through that round with the coach.", indent=2)
            self._announce_round()

    def _ask(self, view: View) -> str | Command:
        """A legal move that the player means, or the command to leave this match."""
        prompt, questioned = display.question(view), None
        while True:
            self._screen.say(prompt, "bold")
            # A question stands for one line only, and any move or command may answer it.
            prompt, asked_about, questioned = display.question(view), questioned, None
            try:
                meant = understand(self._read_line(), view)
                if meant in (Command.QUIT, Command.NEW):
                    return Command(meant)
                if asked_about and meant == Command.YES:
                    return asked_about
                if isinstance(meant, Move):
                    question = second_thought(meant, view, self._at_keyboard)
                    if question is None or meant.text == asked_about:
                        return meant.text
                    prompt, questioned = f"{question} (y/n)", meant.text
                elif isinstance(meant, Review):
                    self._review(meant)
                    self._announce_round()
                    display.show_table(self._screen, view)
                else:
                    self._answer(meant, view)
            except GinError as error:
                message = str(error)
                self._screen.say(message[0].upper() + message[1:] + "." * (message[-1] != "?"))

    def _read_line(self) -> str:
        try:
            line = input("> ") if sys.stdin else "quit"
        except EOFError:
            self._screen.say()
            return "quit"
        if not self._at_keyboard:
            self._screen.say(line[:100])  # As a terminal would have echoed it.
        return line

    def _consult(self) -> Coach:
        """The coach. Before its first answer, it names any rule that it was not trained on."""
        if self._caution:
            self._screen.say(self._caution, indent=2)
            self._caution = ""
        return self._coach

    def _answer(self, command: Command, view: View) -> None:
        screen, rival = self._screen, self._players[RIVAL]
        match command:
            case Command.YES | Command.NO:
                return
            case Command.TABLE:
                display.show_table(screen, view)
                return
            case Command.HINT:
                advice = hint(self._consult(), view, rival=rival, results=self.game.results)
                advising.show_hint(screen, advice, self._figures)
            case Command.FIGURES:
                self._figures = not self._figures
                screen.say(f"Hints and reviews now {'show' if self._figures else 'hide'} figures.")
            case Command.MAP:
                advising.show_beliefs(
                    screen, view, self._consult().beliefs(view, rival)[0].tolist()
                )
            case Command.TERMS:
                advising.show_terms(screen)
            case Command.HISTORY:
                display.show_history(screen, view, self._names)
            case Command.SCORE:
                display.show_score_sheet(screen, self.game, self._names)
            case Command.RULES:
                display.show_rules(screen, self.game.rules)
            case Command.HELP:
                screen.rows(display.HELP)
        screen.say()

    def _review(self, asked: Review) -> None:
        finished = len(self.game.results)
        if not finished:
            raise GinError("no round has finished yet, so there is nothing to review")
        number = finished if asked.round_number is None else asked.round_number
        if not 1 <= number <= finished:
            held = counted(finished, "finished round")
            raise GinError(f"cannot review round {number}: this match has {held}")
        rounds = range(finished) if asked.whole_match else [number - 1]
        try:
            print_review(
                self._screen,
                self._consult(),
                self._record(),
                rounds,
                YOU,
                in_detail=not asked.whole_match,
                figures=self._figures,
            )
        except KeyboardInterrupt:
            self._screen.say("The review is cancelled.")
