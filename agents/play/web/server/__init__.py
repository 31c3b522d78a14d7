"""The server of `gin-rummy play`: the page, a custom rival's moves, and routes for programs."""
