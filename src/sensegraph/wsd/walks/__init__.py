"""The methods that walk the graph."""
