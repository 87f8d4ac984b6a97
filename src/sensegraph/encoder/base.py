"""The pretrained encoder that everything here starts from."""

import hashlib
import os
from pathlib import Path

from sensegraph._util import progress
from sensegraph._util.errors import SensegraphError

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_SHA256 = {
    "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
}


def base_file(name: str) -> Path:
    """One of the encoder's files, from the folder in WSD_ENCODER or else from Hugging Face."""
    folder = os.environ.get("WSD_ENCODER")
    path = Path(folder).expanduser() / name if folder else _download(name)
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != _SHA256[name]:
            raise SensegraphError(
                f"{path} is not the {name} of {REPOSITORY} at revision {REVISION}, which the "
                "shipped weights need. Replace or delete it."
            )
    return path


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str):
        progress.say(f"Downloading {name} of {REPOSITORY}")
    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        raise SensegraphError(
            f"Cannot download {REPOSITORY} from Hugging Face ({type(error).__name__}). Check the "
            f"network, or set WSD_ENCODER to a folder that holds its {' and '.join(_SHA256)}."
        ) from None
