"""Files and JSON from outside, read within limits and written in one step."""
