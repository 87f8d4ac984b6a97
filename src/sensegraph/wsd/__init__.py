"""From words to senses."""
