"""The graph model, its queries, and the two stores that run them."""
