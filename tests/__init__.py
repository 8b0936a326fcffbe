"""A regular package, so that an installed one named `tests` cannot take its place."""
