"""A check on the coach's texts that knows nothing of how their sentences are chosen."""

import re

# No text may make one of these points twice, whether it does so for its move or against it.
POINTS = (
    r"voids? the round",
    r"(wins|won) the round|undercut (about|in every)",
    r"helps (the rival|them)|the rival's pickup|their pickup|safer? discard",
    r"[Ii]t leaves \d+ deadwood",
    r"(wins|won) the match|win of the match",
)


def assert_says_each_thing_once(text):
    sentences = [each.removeprefix("But ") for each in re.split(r"(?<=\.) ", text)]
    openings = [tuple(each.lower().split()[:4]) for each in sentences]
    assert len(set(openings)) == len(openings), text
    for point in POINTS:
        assert sum(bool(re.search(point, each)) for each in sentences) <= 1, text
