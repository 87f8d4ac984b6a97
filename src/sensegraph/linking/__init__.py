"""From an assertion to a pair of senses."""
