"""The topic models beside tomotopy, MALLET and scikit-learn, on 20news with two threads."""

import gzip
import json
import multiprocessing
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import digamma
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from topicboost.topic_space.space import TopicSpace
from topicboost.topics.coherence import npmi
from topicboost.topics.gibbs import count_topics
from topicboost.topics.held_out import perplexity
from topicboost.topics.lda import LDA
from topicboost.topics.priors import Priors, Tallies, tally
from topicboost.topics.svdlda import SVDLDA

NEEDS = ("20news",)
THREADS, SWEEPS, ALPHA, BETA = 2, 200, 0.1, 0.01
FIXED = {"doc_topic_prior": ALPHA, "topic_word_prior": BETA}
OUR_SWEEPS = (80, 100, 120, 150, 200, 250, 300, 400)
SEEDS = (0, 1, 2)


class Result(NamedTuple):
    seconds: float
    log_likelihood: float


def run(corpora: Path) -> str:
    """All the tables, as Markdown."""
    train, test = read_counts(corpora)
    return "\n\n".join([race(train), quality(train, test), transform(train, test), svd_lda(train, test)])


def read_counts(corpora: Path) -> tuple[csr_array, csr_array]:
    """The two splits, without stop words or words in under five documents."""

    def texts(split: str) -> list[str]:
        with gzip.open(corpora / "20news" / f"{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
            return [json.loads(line)["text"] for line in lines]

    words = CountVectorizer(stop_words="english", min_df=5, max_df=0.5, token_pattern=r"\b[^\W\d_]{2,}\b")
    train, test = csr_array(words.fit_transform(texts("train"))), csr_array(words.transform(texts("test")))
    return train[train.sum(axis=1) > 0], test[test.sum(axis=1) > 0]


def race(counts: csr_array, sizes: tuple[int, ...] = (20, 100, 500)) -> str:
    """How soon `LDA` has the log-likelihood that each peer has after 200 sweeps."""
    LDA(2, max_iter=1).fit(counts[:10])  # Compiling is not timed.
    peers = {"tomotopy": _time_tomotopy} | ({"MALLET": _time_mallet} if shutil.which("mallet") else {})
    rows = []
    for n_topics in sizes:
        # With few topics, the luck of the seed is worth as much as fifty sweeps.
        seeds = SEEDS if n_topics < 100 else SEEDS[:1]
        ours: dict[int, Result] = {}
        for name, time_peer in peers.items():
            theirs = _mean([time_peer(counts, n_topics, seed) for seed in seeds])
            for sweeps in OUR_SWEEPS:
                if sweeps not in ours:
                    ours[sweeps] = _mean([_time_ours(counts, n_topics, seed, sweeps) for seed in seeds])
                if reached := ours[sweeps].log_likelihood >= theirs.log_likelihood:
                    break
            ratio = f"{theirs.seconds / ours[sweeps].seconds:.1f}×" if reached else "not reached"
            per_sweep = f"{theirs.seconds / SWEEPS / (ours[sweeps].seconds / sweeps):.1f}×"
            rows.append([n_topics, name, *_cells(theirs), sweeps, *_cells(ours[sweeps]), ratio, per_sweep])
    return _table(
        f"Time to a peer's log-likelihood after {SWEEPS} sweeps, on {counts.sum():,} tokens of "
        f"{counts.shape[1]:,} words, with α = {ALPHA} and β = {BETA}. One formula scores every tool's "
        "assignments. A peer's time is its sweeps alone; ours is all of `fit`, at the least `max_iter` "
        f"tried that gets there. Under 100 topics, figures are means of {len(SEEDS)} seeds.",
        "topics|peer|seconds|log-likelihood|our sweeps|our seconds|our log-likelihood|sooner|faster a sweep",
        rows,
    )


def quality(train: csr_array, test: csr_array, n_topics: int = 100) -> str:
    """Coherence and held-out perplexity, with each tool's default priors and with equal fixed ones."""
    rows = []
    for priors, learn in (("each tool's default", True), (f"α = {ALPHA}, β = {BETA}", False)):
        settings = {} if learn else FIXED
        ours = [LDA(n_topics, random_state=s, n_jobs=THREADS, **settings).fit(train).space_ for s in SEEDS]
        theirs = [_space(_fit_tomotopy(train, n_topics, seed, learn)[0]) for seed in SEEDS]
        for name, spaces in (("topicboost", ours), ("tomotopy", theirs)):
            coherences = [npmi(train, np.argsort(-space.word_topic.T)[:, :10]).mean() for space in spaces]
            perplexities = [perplexity(space, test) for space in spaces]
            rows.append([priors, name, _spread(coherences, 3), _spread(perplexities, 0)])
    return _table(
        f"{n_topics} topics after {SWEEPS} sweeps, mean ± standard deviation of {len(SEEDS)} seeds. NPMI is "
        "of each topic's ten likeliest words; perplexity is of half of each test document, given the other.",
        "priors|tool|NPMI|perplexity",
        rows,
    )


def transform(train: csr_array, test: csr_array, n_topics: int = 100) -> str:
    """Seconds to find the topics of the test split, each tool with its default stopping rule."""
    ours = LDA(n_topics, n_jobs=THREADS, **FIXED).fit(train)
    ours.transform(test[:1])
    tomotopy_model, _ = _fit_tomotopy(train, n_topics, sweeps=50)
    documents = [tomotopy_model.make_doc(words) for words in _token_lists(test)]
    # scikit-learn takes minutes to fit, so it is given our topics.
    scikit = LatentDirichletAllocation(n_topics, max_iter=1, n_jobs=THREADS, **FIXED).fit(train[:20])
    weights = scikit.components_ = np.ascontiguousarray(ours.components_, np.float64)
    scikit.exp_dirichlet_component_ = np.exp(digamma(weights) - digamma(weights.sum(axis=1, keepdims=True)))
    seconds = {
        "topicboost `transform`": _seconds(ours.transform, test),
        "tomotopy `infer`": _seconds(tomotopy_model.infer, documents, workers=THREADS),
        "scikit-learn `transform`": _seconds(scikit.transform, test),
    }
    first = next(iter(seconds.values()))
    rows = [[name, f"{value:.3f}", f"{value / first:.0f}×"] for name, value in seconds.items()]
    return _table(
        f"The {n_topics} topics of {test.shape[0]:,} new documents.", "tool|seconds|against ours", rows
    )


def svd_lda(train: csr_array, test: csr_array, rank: int = 700) -> str:
    """`SVDLDA` against its two ingredients, each in a process of its own so that its peak memory shows."""
    jobs = {
        f"scikit-learn's `randomized_svd`, rank {rank}": (randomized_svd, train.astype(np.float64), rank),
        "`LDA(100)`": (LDA(100, n_jobs=THREADS).fit, train),
        f"`SVDLDA(100, rank={rank})`": (SVDLDA(100, rank=rank, n_jobs=THREADS).fit, train),
        '`SVDLDA(100, rank="auto")`, both splits': (SVDLDA(100, n_jobs=THREADS).fit, vstack([train, test])),
    }
    measured = {}
    for name, job in jobs.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            measured[name] = process.submit(_seconds_and_peak, *job).result()
    svd, lda, both, _ = (seconds for seconds, _ in measured.values())
    return _table(
        f"`SVDLDA` takes {both / (svd + lda):.2f}× the time of the SVD and `LDA` together.",
        "fit|seconds|peak memory",
        [[name, f"{seconds:.1f}", peak] for name, (seconds, peak) in measured.items()],
    )


def _seconds_and_peak(function: Callable[..., Any], *arguments: Any) -> tuple[float, str]:
    SVDLDA(2, rank=2, max_iter=1).fit(np.eye(4))
    with threadpool_limits(THREADS):
        seconds = _seconds(function, *arguments)
    status = Path("/proc/self/status")  # `getrusage` would report the parent's peak.
    if not status.exists():
        return seconds, "not measured"
    return seconds, f"{int(status.read_text().split('VmHWM:')[1].split()[0]) * 1024 / 1e9:.2f} GB"


def _token_lists(counts: csr_array) -> list[list[str]]:
    tokens = np.repeat(counts.indices, counts.data).astype(str)
    return [words.tolist() for words in np.split(tokens, np.cumsum(counts.sum(axis=1))[:-1])]


def _fit_tomotopy(
    counts: csr_array, n_topics: int, seed: int = 0, learn: bool = False, sweeps: int = SWEEPS
) -> tuple[Any, float]:
    import tomotopy

    model = tomotopy.LDAModel(k=n_topics, alpha=ALPHA, eta=BETA, seed=seed)
    if not learn:
        model.optim_interval = 0
    for words in _token_lists(counts):
        model.add_doc(words)
    model.train(0, workers=1)
    return model, _seconds(model.train, sweeps, workers=THREADS)


def _space(model: Any) -> TopicSpace:
    by_its_index = np.array([model.get_topic_word_dist(topic) for topic in range(model.k)], np.float32).T
    return TopicSpace(by_its_index[np.argsort([int(word) for word in model.used_vocabs])], model.alpha)


def _time_ours(counts: csr_array, n_topics: int, seed: int, sweeps: int) -> Result:
    model = LDA(n_topics, max_iter=sweeps, random_state=seed, n_jobs=THREADS, **FIXED)
    return Result(_seconds(model.fit, counts), model.log_likelihood_)


def _time_tomotopy(counts: csr_array, n_topics: int, seed: int) -> Result:
    model, seconds = _fit_tomotopy(counts, n_topics, seed)
    tokens = [[np.full(len(d.words), i), d.words, d.topics] for i, d in enumerate(model.docs)]
    return Result(seconds, _log_likelihood(*np.hstack(tokens), n_topics))


def _time_mallet(counts: csr_array, n_topics: int, seed: int) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        lines = (f"{number} none {' '.join(words)}\n" for number, words in enumerate(_token_lists(counts)))
        Path(folder, "texts").write_text("".join(lines))
        load = r"mallet import-file --input texts --output corpus --keep-sequence --token-regex \d+"
        subprocess.run(load.split(), cwd=folder, check=True, capture_output=True)
        train = (
            f"mallet train-topics --input corpus --output-state state.gz --num-topics {n_topics} "
            f"--alpha {ALPHA * n_topics} --beta {BETA} --num-iterations {SWEEPS} --num-threads {THREADS} "
            f"--optimize-interval 0 --show-topics-interval 0 --random-seed {seed + 1}"  # 0 is the clock.
        )
        with subprocess.Popen(train.split(), cwd=folder, stderr=subprocess.PIPE, text=True) as process:
            log = [(time.perf_counter(), line) for line in process.stderr or ()]
        began, ended = (
            next(at for at, line in log if mark in line) for mark in ("total tokens", f"<{SWEEPS}>")
        )
        state = np.loadtxt(Path(folder, "state.gz"), np.int64, usecols=(0, 3, 5), encoding="utf-8")
    return Result(ended - began, _log_likelihood(*state.T, n_topics))


def _log_likelihood(documents: np.ndarray, words: np.ndarray, topics: np.ndarray, n_topics: int) -> float:
    """A peer's assignments, scored by the code behind `LDA.log_likelihood_`."""

    def tally_of(owners: np.ndarray, columns: np.ndarray) -> Any:
        counts = count_topics(owners.astype(np.int32), columns.astype(np.int16), owners.max() + 1, n_topics)
        return tally(counts, len(owners))

    in_documents, lengths = tally_of(documents, topics), tally_of(documents, np.zeros_like(topics))
    sample = Tallies(in_documents, lengths, tally_of(words, topics), np.bincount(topics), words.max() + 1)
    return sample.log_likelihood(Priors(np.full(n_topics, ALPHA), BETA))


def _seconds(function: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    began = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - began


def _mean(results: list[Result]) -> Result:
    return Result(*np.mean(results, axis=0))


def _cells(result: Result) -> list[str]:
    return [f"{result.seconds:.1f}", f"{result.log_likelihood:.3f}"]


def _spread(values: list[float], digits: int) -> str:
    return f"{np.mean(values):.{digits}f} ± {np.std(values, ddof=1):.{digits}f}"


def _table(caption: str, header: str, rows: list[list[Any]]) -> str:
    names = header.split("|")
    lines = (f"| {' | '.join(map(str, row))} |" for row in [names, ["---"] * len(names), *rows])
    return "\n".join([caption, "", *lines])
