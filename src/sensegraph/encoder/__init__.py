"""The small transformer that turns text into vectors."""
