"""The first run, downloads included, beside the bare encoding of WordNet's glosses."""

import tempfile

from common import WSD, process, seconds

from sensegraph import Graph
from sensegraph.encoder.glosses import gloss_texts
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import encode_texts
from sensegraph.workers.threads import in_threads

with tempfile.TemporaryDirectory() as home:
    taken, memory = process(*WSD, "tag", "A first sentence.", WSD_HOME=home, HF_HOME=home)
    graph = Graph(home=home)
    encoder = Encoder(graph.home.cache)
    texts = sorted(gloss_texts(graph.snapshot(linked=True).knowledge.lexicon), key=len)
    chunks = (texts[at : at + 256] for at in range(0, len(texts), 256))
    bare = seconds(lambda: list(in_threads(lambda chunk: encode_texts(encoder, chunk), chunks)))
    print(
        f"first run: {taken:.0f} s and {memory:,.0f} MB, "
        f"{taken / bare:.1f} times the glosses' {bare:.0f} s"
    )
    print("bytes on disk:", graph.info()["bytes"])
