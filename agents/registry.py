"""From an agent's spec, as typed on the command line, to the agent."""

from gin_env.errors import quote, suggest

from .bots.base import Bot
from .bots.simple import simple_moves
from .bots.uniform import random_moves
from .protocol import Agent, AgentError

BOTS = {"random": random_moves, "simple": simple_moves}


def load(spec: str) -> Agent:
    if spec in BOTS:
        return Bot(spec, BOTS[spec])
    raise AgentError(f"unknown agent {quote(spec)}; {suggest(spec, BOTS)}")
