"""The model of the rival's whole hand, from which the search samples its deals."""
