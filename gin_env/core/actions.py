"""Action ids. `DISCARD + card` and `KNOCK + card` name a card; the rest stand alone."""

DISCARD = 0
KNOCK = 52
DRAW = 104
TAKE = 105
PASS = 106
BIG_GIN = 107
ACTIONS = 108
