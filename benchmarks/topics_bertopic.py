"""Topics with an encoder beside BERTopic with the same one: NMI and seconds from raw strings, at one seed.

Neither tool is timed while it loads the encoder or compiles its kernels.
"""

from pathlib import Path

from benchmarks import torch_peers
from benchmarks.corpora import Split
from benchmarks.tables import markdown, score, timed
from benchmarks.topics import nmi, samples
from topicboost import find_topics
from topicboost.pretrained import open_encoder
from topicboost.pretrained.defaults import ENGLISH

NEEDS = ("clinc150",)  # BERTopic takes minutes. Here it does best, and many topics make us slowest.


def measure(sample: Split, size: int) -> list[str]:
    encoder = open_encoder(ENGLISH.name)
    find_topics(sample.strings[:200], pretrained=encoder)

    def find() -> list[int]:
        encoder.forget()
        return find_topics(sample.strings, n_topics=size, pretrained=encoder).main_topics.tolist()

    ours, seconds = timed(find)
    peer = torch_peers.ask("bertopic", name=ENGLISH.name, texts=sample.strings, n_topics=size)
    return [
        f"{score(nmi(sample, ours))}, {seconds:.1f}",
        f"{score(nmi(sample, peer['topics']))}, {peer['seconds']:.1f}",
        f"{peer['seconds'] / seconds:.1f}×",
    ]


def run(corpora: Path) -> str:
    rows = [[name, *measure(*sample)] for name, sample in zip(NEEDS, samples(corpora, NEEDS), strict=True)]
    return markdown(["NMI, seconds", "The consensus with an encoder", "BERTopic", "Our speed-up"], rows)
