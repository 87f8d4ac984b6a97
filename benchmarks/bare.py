"""What a job costs with nothing but the library calls under it. wide.py runs these.

bare.py JOB [ARGUMENT]
"""

import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
HOME = Path(os.environ["WSD_HOME"])


def encode(path: str) -> None:
    """Open the model and the lexicon, cut a text into word pieces, and encode them."""
    from concurrent.futures import ThreadPoolExecutor

    import msgspec
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

    with np.load(next(HOME.glob("cache/graph-embedded-*/revision-*.npz"))) as file:
        for name in file:
            msgspec.msgpack.decode(file[name]) if name.endswith("msgpack") else file[name]
    folder = max(HOME.glob("cache/encoders/tuned-*"), key=os.path.getmtime)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        folder / "model.onnx", options, disabled_optimizers=["SkipLayerNormFusion"]
    )
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    lines = Path(path).read_text("utf-8").splitlines()
    encoded = tokenizer.encode_batch_fast(lines, add_special_tokens=False)
    pieces = np.array([id_ for each in encoded for id_ in each.ids], np.int32)

    def run(first: int) -> None:
        window = pieces[None, first : first + 128]
        positions = np.arange(window.size, dtype=np.int32)
        session.run(None, {"pieces": window, "kinds": 0 * window, "positions": positions})

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(run, range(0, len(pieces), 128)))


def cypher(query: str) -> None:
    """Connect, and fetch a query's rows into a table, which is written out as text."""
    import pandas as pd

    if uri := os.environ.get("WSD_NEO4J_URI"):
        import neo4j

        with neo4j.GraphDatabase.driver(
            uri, auth=("neo4j", os.environ["NEO4J_PASSWORD"])
        ) as driver:
            table = pd.DataFrame(driver.execute_query(query).records)
    else:
        import ladybug

        database = ladybug.Database(HOME / "graph.lbdb", read_only=True)
        table = ladybug.Connection(database).execute(query).get_as_arrow(1 << 16).to_pandas()
    table.to_csv(sys.stdout)


def arrays(pattern: str) -> None:
    """Read the newest cached file of arrays that matches."""
    import numpy as np

    with np.load(max(HOME.glob(pattern), key=os.path.getmtime)) as file:
        for name in file:
            file[name]


if __name__ == "__main__":
    for job, argument in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        globals()[job](argument)
