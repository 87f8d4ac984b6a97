"""Why a sense won, in words and as a page to look at."""
