"""Plain values: entries, components, constraints, and the analysis of typed forms."""
