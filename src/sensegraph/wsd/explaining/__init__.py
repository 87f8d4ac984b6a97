"""Why a sense won."""
