"""What a job costs with nothing but the library calls under it. wide.py runs these."""

import gc
import io
import os
import re
import sys
from importlib import import_module
from pathlib import Path

import typer

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
SERVER = os.environ.get("WSD_NEO4J_URI")


def main(steps: list[str]) -> None:
    """Each step is the name of a function here, and then its argument."""
    for name, argument in zip(steps[::2], steps[1::2], strict=True):
        globals()[name](argument)
    gc.freeze()


def use(modules: str) -> None:
    for name in modules.split():
        import_module(name)


def arrays(pattern: str) -> None:
    """Read the newest cached file of arrays that matches."""
    import msgspec
    import numpy as np

    with np.load(max(_home().glob(f"cache/{pattern}.npz"), key=os.path.getmtime)) as file:
        for name in file:
            msgspec.msgpack.decode(file[name]) if name.endswith("msgpack") else file[name]


def encode(path: str) -> None:
    """Open the model, cut a file's text into word pieces, and encode them."""
    encoder()(Path(path).read_text("utf-8"))


def encoder():
    from concurrent.futures import ThreadPoolExecutor

    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

    folder, options = _home() / "cache" / "encoders", onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = max(folder.glob("layers/*.onnx"), key=os.path.getmtime)
    session = onnxruntime.InferenceSession(
        model, options, disabled_optimizers=["SkipLayerNormFusion"]
    )
    embeddings = np.load(next(folder.glob("embeddings/*.npy")), mmap_mode="r")
    tokenizer = Tokenizer.from_file(str(next(folder.glob("tokenizer/*.json"))))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))

    def run(window: np.ndarray) -> None:
        positions = np.arange(window.size, dtype=np.int32)
        session.run(
            None, {"pieces": embeddings[window], "kinds": 0 * window, "positions": positions}
        )

    def encode(text: str) -> None:
        encoded = tokenizer.encode_batch_fast(text.splitlines(), add_special_tokens=False)
        pieces = np.array([[id_ for each in encoded for id_ in each.ids]], np.int32)
        list(pool.map(run, (pieces[:, at : at + 128] for at in range(0, pieces.size, 128))))

    return encode


def cypher(query: str) -> None:
    """Connect, and print a query's rows."""
    rows = _on_server(query) if SERVER else _embedded("graph.lbdb", True).execute(query).get_all()
    print(*rows, sep="\n")


def table(query: str) -> None:
    """The same, through a DataFrame, which is quicker for many rows."""
    import pandas as pd

    if SERVER:
        rows = pd.DataFrame(_on_server(query))
    else:
        rows = _embedded("graph.lbdb", True).execute(query).get_as_arrow(1 << 16).to_pandas()
    rows.to_csv(sys.stdout)


def write(query: str) -> None:
    """Change the graph for good. For the embedded store, that is a copy made beforehand."""
    if SERVER:
        _on_server(query)
    else:
        _embedded("bare.lbdb", False).execute(f"{query}; CHECKPOINT")


def unpack(folder: str) -> None:
    """Read WordNet's and ConceptNet 4's files out of their archives, as tables of fields."""
    import tarfile

    import pandas as pd

    for archive in Path(folder).glob("*.tar.gz"):
        with tarfile.open(archive, "r|gz") as tar:
            for member in tar:
                if member.name.endswith("/conceptnet_en.graph.gz"):
                    data = io.BytesIO(tar.extractfile(member).read())
                    pd.read_csv(data, sep="\t", header=None, quoting=3, compression="gzip")
                elif re.search(r"wordnet-3\.0/(data\.|index\.sense)", member.name):
                    [line.split() for line in tar.extractfile(member).read().decode().splitlines()]


def bulk_import(folder: str) -> None:
    """Fill a new embedded graph from a folder of Parquet files, one for each table."""
    from sensegraph.core.schema import TABLES
    from sensegraph.cypher.embedded_session import EmbeddedSession

    connection = _embedded(f"{os.getpid()}.lbdb", False)
    EmbeddedSession(connection).create_tables()
    for name in TABLES:
        connection.execute(f"COPY {name} FROM '{folder}/{name}.parquet'")
    connection.execute("CHECKPOINT")


def _home() -> Path:
    return Path(os.environ["WSD_HOME"])


def _on_server(query: str) -> list:
    import neo4j

    with neo4j.GraphDatabase.driver(SERVER, auth=("neo4j", os.environ["NEO4J_PASSWORD"])) as driver:
        return driver.execute_query(query).records


def _embedded(name: str, read_only: bool):
    import ladybug

    return ladybug.Connection(ladybug.Database(_home() / name, read_only=read_only))


if __name__ == "__main__":
    gc.disable()
    typer.run(main)
