"""Run by torchrun: the train command, noting each rank's weights and the files it writes.

On the first attempt, rank 1 dies in its third update.
"""

import os
import sys
from pathlib import Path

from gin_agents.cli import main
from gin_agents.learn.learner import Learner

rank, attempt = os.environ["RANK"], os.environ["TORCHELASTIC_RESTART_COUNT"]
notes = Path(sys.argv[1], rank)
iterate, replace = Learner.iterate, os.replace
written = []


def noting_weights(learner, progress):
    if (rank, attempt, learner.iterations) == ("1", "0", 2):
        os._exit(1)
    figures = iterate(learner, progress)
    notes.with_suffix(".weights").write_bytes(learner.ppo.optimiser.weights.numpy().tobytes())
    return figures


def noting_writes(source, target, **options):
    written.append(str(target))
    replace(source, target, **options)


Learner.iterate, os.replace = noting_weights, noting_writes
status = main(sys.argv[2:])
notes.with_suffix(".written").write_text("\n".join(written))
sys.exit(status)
