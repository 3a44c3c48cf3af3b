"""The default topics beside one LDA run, NMF and tomotopy: NMI and seconds from raw strings, at one seed."""

import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tomotopy
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning

from benchmarks import topics
from benchmarks.corpora import Split
from benchmarks.peers import spaced, tfidf
from benchmarks.tables import markdown, score, timed
from topicboost import LDA, find_topics

NEEDS = topics.NEEDS
SWEEPS = 200  # as many as our LDA makes


def consensus(sample: Split, size: int) -> Any:
    return find_topics(sample.fields, n_topics=size).main_topics


def lda(sample: Split, size: int) -> Any:
    return find_topics(sample.fields, LDA(size)).main_topics


def nmf(sample: Split, size: int) -> Any:
    matrix = tfidf(sample, stop_words="english", min_df=2, max_df=0.3).fit_transform(spaced(sample))
    model = NMF(size, init="nndsvda", random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        weights = model.fit_transform(matrix)
    # The factors' scales are arbitrary, so the topics are brought to one length before they are compared.
    return (weights * np.linalg.norm(model.components_, axis=1)).argmax(axis=1)


def tomotopy_lda(sample: Split, size: int) -> Any:
    words_of = tfidf(sample, stop_words="english").build_analyzer()
    # Chinese has no stop list here, so its commonest words are dropped instead.
    model = tomotopy.LDAModel(k=size, min_df=2, rm_top=50 * sample.chinese, seed=0)
    is_added = np.array([model.add_doc(words_of(text)) is not None for text in spaced(sample)])
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # that threads affect its result
        model.train(SWEEPS, workers=2, show_progress=False)
    main_topics = np.full(len(is_added), -1)
    main_topics[is_added] = [document.get_topic_dist().argmax() for document in model.docs]
    return main_topics


TOOLS = {"The consensus": consensus, "Our LDA": lda, "NMF on TF-IDF": nmf, "tomotopy's LDA": tomotopy_lda}


def run(corpora: Path) -> str:
    rows: dict[str, list[str]] = {name: [] for name in TOOLS}
    ratios = []
    for sample, size in topics.samples(corpora, NEEDS):
        consensus(sample.take(range(200)), 2)  # so that the kernels are loaded
        seconds = {}
        for name, tool in TOOLS.items():
            found, seconds[tool] = timed(partial(tool, sample, size))
            rows[name].append(f"{score(topics.nmi(sample, found))}, {seconds[tool]:.2f}")
        ratios.append(f"{seconds[consensus] / seconds[lda]:.1f}×")
    table = [[name, *row] for name, row in rows.items()] + [["The consensus's time over our LDA's", *ratios]]
    return markdown(["NMI, seconds", *NEEDS], table)
