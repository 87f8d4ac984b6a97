"""Tagged documents kept in the graph, and searching them by meaning."""
