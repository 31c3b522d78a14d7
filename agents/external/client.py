"""`exec:COMMAND`: a program that speaks `gin-engine/1`, as an agent."""

import json
import os
import shlex
import shutil
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gin_env.core.state import Views
from gin_env.errors import GinError, quote
from gin_env.game.notation import parse_move
from gin_env.game.view import View
from gin_env.storage.files import decode_text
from gin_env.storage.jsontext import object_fields, parse_json, printable

from ..agent import Actions, AgentError
from ..faults import NO_MOVE, MoveError, OutsideAgent
from .messages import MAX_LINE_BYTES, write_request
from .process import ChildError, LineProcess, excerpt


@dataclass
class _Conversation:
    turn: threading.Lock = field(default_factory=threading.Lock)
    process: LineProcess | None = None
    next_id: int = 1


class EngineAgent(OutsideAgent):
    """The program starts at the first move. `timeout` is the longest wait for any one reply.

    Its standard error is added to the end of the file `log`. Threads take turns with one
    program. A fork, a copy or an unpickled agent starts its own.
    """

    def __init__(
        self, command: str, timeout: float, log: str | os.PathLike[str] | None = None
    ) -> None:
        self.name = f"exec:{command}"
        self._command, self._timeout = self._split(command), timeout
        self._by_process_id: dict[int, _Conversation] = {}
        self._log, self._log_failure = log, ""
        self._keep(b"")
        self._check_log()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_by_process_id": {}}

    @property
    def _conversation(self) -> _Conversation:
        return self._by_process_id.setdefault(os.getpid(), _Conversation())

    def _keep(self, text: bytes) -> None:
        """A log that cannot be written stops no match. `close` reports it."""
        try:
            if self._log is not None:
                with Path(self._log).open("ab") as file:
                    file.write(text)
        except OSError as error:
            self._log_failure = f"cannot write {self._log}: {error.strerror}"

    def _check_log(self) -> None:
        failure, self._log_failure = self._log_failure, ""
        if failure:
            raise AgentError(failure)

    def _split(self, command: str) -> list[str]:
        if os.name != "posix":
            raise AgentError("exec: agents need Linux or macOS; on Windows, use WSL")
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise AgentError(f"cannot read the command of {self.name}: {error}") from None
        if not words:
            raise AgentError("exec: needs a command, as in 'exec:python my_engine.py'")
        if shutil.which(words[0]) is None:
            raise AgentError(f"{self.name}: {quote(words[0], 200)} is not a program that can run")
        return words

    def begin(self, views: Views, rng: np.random.Generator, lenient: bool) -> Callable[[], Actions]:
        with self._conversation.turn:
            actions = self._ask(self._conversation, views, lenient)
        return lambda: actions

    def _ask(self, talk: _Conversation, views: Views, lenient: bool) -> Actions:
        first_id = talk.next_id
        talk.next_id += len(views)
        requests = [
            json.dumps(write_request(View(views[index : index + 1]), first_id + index)).encode()
            for index in range(len(views))
        ]
        actions: list[int] = []
        try:
            talk.process = talk.process or LineProcess(self._command, self._timeout, self._keep)
            for reply in talk.process.exchange(requests):
                actions.append(_read_reply(reply, first_id + len(actions), lenient))
        except BaseException as error:
            # Replies may still be on their way, so this process can never be asked again.
            if talk.process:
                talk.process.close(patience=0)
                talk.process = None
            if isinstance(error, ChildError):
                raise MoveError(self.name, str(error), min(len(actions), len(views) - 1)) from None
            raise
        return np.array(actions, np.int64)

    def close(self) -> None:
        talk = self._conversation
        with talk.turn:
            process, talk.process = talk.process, None
        if process:
            process.close()
        self._check_log()


def _read_reply(line: bytes, request_id: int, lenient: bool) -> int:
    try:
        fields = object_fields(parse_json(decode_text(line), MAX_LINE_BYTES), "a reply")
    except GinError:
        raise ChildError(
            f"wrote {excerpt(line)}, which is not a JSON reply (logs go to standard error)"
        ) from None
    if fields.get("error") is not None:
        raise ChildError(f"refused a request: {printable(str(fields['error']), 200)}")
    if type(fields.get("id")) not in (int, float) or fields["id"] != request_id:
        raise ChildError(f"replied with id {quote(fields.get('id'))} to request {request_id}")
    if isinstance(fields.get("move"), str):
        try:
            return parse_move(fields["move"])
        except GinError as error:
            fault = f"made an illegal move: {error}"
    else:
        fault = f'replied {excerpt(line)}, which has no "move" as text'
    if lenient:
        return NO_MOVE
    raise ChildError(fault)
