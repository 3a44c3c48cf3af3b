import ipaddress
import socket
from contextlib import closing

import psutil
import pytest
from corpus import documents, write_csv
from distributed import SchedulerPlugin

from topicboost import LDA, LDABoostClassifier, TopicBoostClassifier, cluster, find_topics, read
from topicboost.cli import run
from topicboost.corpus.from_files import read_corpus
from topicboost.errors import ClusterError, DataError
from topicboost.model.contents import to_bytes
from topicboost.parallel.threads import threads
from topicboost.tables import InputOptions


@pytest.fixture(scope="module")
def client():
    with threads(2), cluster.connect("local") as connected:
        yield connected


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    return [
        write_csv(folder / f"{seed}.csv", ["text", "label"], zip(*documents(200, seed), strict=True))
        for seed in range(3)
    ]


def trained_here(classifier, files):
    return to_bytes(classifier._fit_corpus(read_corpus(InputOptions().open_inputs(files))[0]).model_)


@pytest.mark.parametrize("kind", [TopicBoostClassifier, LDABoostClassifier])
def test_workers_give_the_model_that_threads_give(client, files, small_shards, kind):
    assert to_bytes(cluster.train(client, kind(), *files).model_) == trained_here(kind(), files)


def test_topics_and_predictions_are_those_of_one_machine(client, files, default_model, tmp_path):
    assert (
        cluster.find_topics(client, LDA(3), files[0])
        == find_topics(read(files[0]).texts, LDA(3), read(files[0]).labels).topics
    )
    texts = documents(1000, length=5)[0] * 45  # several batches
    path = write_csv(tmp_path / "new.csv", ["text"], zip(texts))
    assert list(cluster.predict(client, default_model, path, top_k=2)) == default_model.answer(texts, top_k=2)


def test_the_commands_take_an_address(client, files, tmp_path):
    for name, options in (("here", []), ("there", ["--cluster", client.scheduler.address])):
        assert run(["train", *map(str, files), "-o", str(tmp_path / name), *options]) == 0
        assert (
            run(
                [
                    "predict",
                    str(tmp_path / name),
                    str(files[0]),
                    "-o",
                    str(tmp_path / f"{name}.csv"),
                    *options,
                ]
            )
            == 0
        )
    assert (tmp_path / "here").read_bytes() == (tmp_path / "there").read_bytes()
    assert (tmp_path / "here.csv").read_bytes() == (tmp_path / "there.csv").read_bytes()


def test_a_file_that_workers_cannot_see_gives_our_error(client, files, tmp_path):
    (tmp_path / "gone.csv").write_bytes(files[0].read_bytes())
    inputs = InputOptions().open_inputs([tmp_path / "gone.csv"])
    (tmp_path / "gone.csv").unlink()
    with pytest.raises(DataError, match=r"gone\.csv"):
        read_corpus(inputs, cluster.reader_on(client))


def test_every_socket_of_a_local_cluster_is_on_loopback(client, files):
    cluster.train(client, TopicBoostClassifier(), *files)
    processes = [psutil.Process(), *map(psutil.Process, client.run(lambda: psutil.Process().pid).values())]
    connections = [connection for process in processes for connection in process.net_connections("inet")]
    assert sum(connection.status == psutil.CONN_LISTEN for connection in connections) >= 3
    addresses = {end.ip for connection in connections for end in (connection.laddr, connection.raddr) if end}
    assert all(ipaddress.ip_address(address).is_loopback for address in addresses)


@pytest.mark.parametrize("kind", [TopicBoostClassifier, LDABoostClassifier])
def test_killing_a_worker_midway_changes_nothing(client, files, small_shards, kind):
    client.wait_for_workers(2, timeout=60)
    pids = client.run(lambda: psutil.Process().pid)

    class Killer(SchedulerPlugin):
        finished = 0

        def transition(self, key, start, finish, *arguments, worker=None, **details):
            self.finished += finish == "memory"
            if self.finished == 45 and finish == "memory":
                psutil.Process(pids[worker]).kill()

    client.cluster.scheduler.add_plugin(Killer(), name=kind.__name__)
    assert to_bytes(cluster.train(client, kind(), *files).model_) == trained_here(kind(), files)
    assert set(pids) - set(client.nthreads())


def test_one_worker_gives_the_same_model(files, small_shards):
    with threads(1), cluster.connect("local") as alone:
        assert len(alone.nthreads()) == 1
        model = cluster.train(alone, LDABoostClassifier(), *files).model_
    assert to_bytes(model) == trained_here(LDABoostClassifier(), files)


def test_an_unreachable_scheduler_is_a_clear_error():
    with closing(socket.socket()) as unused:
        unused.bind(("127.0.0.1", 0))
        with (
            pytest.raises(ClusterError, match="Cannot reach"),
            cluster.connect(f"127.0.0.1:{unused.getsockname()[1]}"),
        ):
            pass
