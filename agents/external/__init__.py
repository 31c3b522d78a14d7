"""Other people's agents: programs that speak `gin-engine/1`, and Python code."""
