"""Results for people: tables, pictures and progress."""
