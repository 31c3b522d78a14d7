"""Hypothesis strategies for JSON that a parser should survive."""

import copy

from hypothesis import strategies as st

from gin_env.game.notation import CARD_NAMES, MOVE_NAMES

_WORDS = [*CARD_NAMES[::5], *MOVE_NAMES[::5], *MOVE_NAMES[-4:], "me", "rival", "draw 4h", "eaai"]
_SCALARS = st.one_of(
    st.sampled_from(_WORDS), st.none(), st.booleans(), st.integers(), st.floats(), st.text()
)
json_values = st.recursive(
    _SCALARS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@st.composite
def damaged(draw, document):
    """`document` with one part, at any depth, replaced or removed."""
    parent = result = copy.deepcopy(document)
    while True:
        key = draw(
            st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent)))
        )
        if not isinstance(parent[key], dict | list) or draw(st.integers(0, 3)) == 3:
            break
        parent = parent[key]
    if draw(st.integers(0, 3)) == 3:
        del parent[key]
    else:
        parent[key] = draw(json_values)
    return result
