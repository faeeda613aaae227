"""Free tree queries: two notations, and the one structure that both compile to."""
