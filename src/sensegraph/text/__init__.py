"""From raw text to words, sentences and the lemmas that they may stand for."""
