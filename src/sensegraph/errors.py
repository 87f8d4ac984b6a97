class SensegraphError(Exception):
    """A fault that the user can fix. The message names the cause and what to do."""
