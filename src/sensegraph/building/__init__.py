"""Building whatever a graph still lacks."""
