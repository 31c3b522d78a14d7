"""Where the time goes."""

import time
from collections import defaultdict


class Stopwatch:
    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self._last = time.perf_counter()

    def lap(self, part: str) -> None:
        """Charge `part` with the time since the last lap."""
        now = time.perf_counter()
        self.seconds[part] += now - self._last
        self._last = now
