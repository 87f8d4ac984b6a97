"""The files of the pretrained encoders that models start from."""

import hashlib
import os
from pathlib import Path

from sensegraph._util import progress
from sensegraph._util.errors import SensegraphError
from sensegraph.encoder.spec import BaseEncoder


def base_file(base: BaseEncoder, name: str) -> Path:
    """One of the encoder's files, from the folder in WSD_ENCODER or else from Hugging Face."""
    folder = os.environ.get("WSD_ENCODER")
    path = _local(Path(folder).expanduser(), base) / name if folder else _download(base, name)
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != base.sha256[name]:
            raise SensegraphError(
                f"{path} is not the {name} of {base.repository} at revision {base.revision}, "
                "which the model's weights need. Replace or delete it."
            )
    return path


def _local(folder: Path, base: BaseEncoder) -> Path:
    """Where there are several encoders, each has a folder with its repository's name."""
    named = folder / base.repository.rpartition("/")[2]
    return named if named.is_dir() else folder


def _download(base: BaseEncoder, name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(base.repository, name, revision=base.revision), str):
        progress.say(f"Downloading {name} of {base.repository}")
    try:
        return Path(hf_hub_download(base.repository, name, revision=base.revision))
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        raise SensegraphError(
            f"Cannot download {base.repository} from Hugging Face ({_cause(error)}). Check "
            f"the network, or set WSD_ENCODER to a folder with its {' and '.join(base.sha256)}."
        ) from None


def _cause(error: BaseException) -> str:
    cause = error.__cause__ or error
    if "certificate" in str(cause).lower():
        return "its certificate is not trusted; name its authority in SSL_CERT_FILE"
    status = getattr(getattr(cause, "response", None), "status_code", None)
    return f"status {status}" if status else type(cause).__name__
