"""Sources to tables."""
