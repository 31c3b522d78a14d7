"""The server of `gin-rummy play`: the page, its options, and the moves of a custom rival."""
