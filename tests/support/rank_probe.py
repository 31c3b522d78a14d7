"""Run by torchrun: the train command, noting each rank's weights and the files it writes."""

import os
import sys
from pathlib import Path

from gin_agents.cli import main
from gin_agents.learn.learner import Learner

notes = Path(sys.argv[1], os.environ["RANK"])
iterate, replace = Learner.iterate, os.replace
written = []


def noting_weights(learner, progress):
    figures = iterate(learner, progress)
    notes.with_suffix(".weights").write_bytes(learner.optimiser.weights.numpy().tobytes())
    return figures


def noting_writes(source, target, **options):
    written.append(str(target))
    replace(source, target, **options)


Learner.iterate, os.replace = noting_weights, noting_writes
status = main(sys.argv[2:])
notes.with_suffix(".written").write_text("\n".join(written))
sys.exit(status)
