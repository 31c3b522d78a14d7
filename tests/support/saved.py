"""Comparing the browser's data across versions of its format."""


def holds(new, old):
    """Whether everything in `old` is in `new`, which may have more fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items() if key != "format")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def without_reviews(data):
    """The coach adds to the data in the background, whenever it finishes a round."""
    results = [result | {"luck": None} for result in data["results"]]
    return data | {"results": results, "graded": None, "puzzles": None}
