"""The compiled coach, which Python and the page both run. It deals in numbers, not words."""
