"""The coach's words: a catalogue that the page reads too, and the filling of its templates."""
