"""The default method: an encoder holds words in context against sense vectors."""
