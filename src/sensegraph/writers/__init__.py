"""Results as files, pages and terminal output."""
