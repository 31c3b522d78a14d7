"""The server of `gin-rummy play`: the page, its options, and moves that the page cannot make."""
