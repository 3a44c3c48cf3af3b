"""A project's live state: its rows and labels, and a model that keeps up with them."""

import contextvars
import logging
import threading
from collections.abc import Callable, Sequence
from typing import Any

from topicboost.errors import TopicBoostError
from topicboost.labelling.categories import CATEGORY, CategorySet
from topicboost.labelling.collection import Collection, DataFile
from topicboost.labelling.pool import Pool
from topicboost.labelling.row_labels import ANSWER, RowLabels
from topicboost.labelling.snapshot import Snapshot, TrainingData
from topicboost.labelling.stopping import CHECKPOINT, checkpoint_changes
from topicboost.labelling.store import Changes, Store
from topicboost.labelling.views import View
from topicboost.review.picking import Picks

ASKED, RANDOM = "asked", "random"  # how a row came to be answered, if the project asked for it


class Workspace:
    """Follows the store's changes, and retrains after them.

    Training holds `busy`, and takes the store's lock only for moments, so that answering never waits for it.
    Whoever needs both takes `busy` first.
    """

    def __init__(self, store: Store, categories: CategorySet, pretrained: Any) -> None:
        self._store, self._categories, self._pretrained = store, categories, pretrained
        self._answers = store.records[ANSWER]
        self.busy = threading.RLock()
        self.revision = 0
        self.problem: str | None = None  # why the last training in the background failed
        self._changed = threading.Event()

    def load(self, files: Sequence[DataFile], before_use: Callable[[], None] = lambda: None) -> None:
        """Work on these files from now on. `before_use` is called once they have proved usable."""
        with self.busy:
            with self._store.lock:
                texts = {key: own["text"] for key, own in self._answers.items() if own["labels"] is not None}
            collection = Collection(files, texts)
            pool = Pool(collection, self._pretrained)
            with self._store.lock:
                self._store.on_change = lambda changes: None
                try:
                    labels = RowLabels(collection, self._categories, self._answers)
                    before_use()
                finally:
                    self._store.on_change = self._follow
                self.collection, self.labels = collection, labels
                self.snapshot = Snapshot(self._training_data(), pool)
                self.picks: Picks | None = None  # None until the first training
                self.revision += 1
                self._changed.set()

    def view(self) -> View:
        """The labels as they stand, with the latest model."""
        with self._store.lock:
            names, current = self._categories._names(), self._categories._current
            return View(self.collection, self.labels.now(), names, current, self.snapshot)

    @property
    def learning(self) -> bool:
        """Whether the model has yet to learn from the latest changes."""
        return self.snapshot.data.revision != self.revision

    def count_answers(self, *ways: str) -> int:
        """How many texts the user has labelled after the project asked in one of these `ways`."""
        with self._store.lock:
            return sum(own["how"] in ways and own["labels"] is not None for own in self._answers.values())

    def retrain(self) -> View:
        """Bring the model up to date, and return the view in which it is."""
        with self.busy:
            with self._store.lock:
                data, answers = self._training_data(), self.count_answers(ASKED, RANDOM)
            if data.revision != self.snapshot.data.revision:
                snapshot = Snapshot.train(data, self.snapshot.pool)
                if self.snapshot.model is not None and snapshot.model is not None:
                    self.snapshot = snapshot  # The earlier picks serve for a moment longer.
                picks = snapshot.picks(data.labelling)
                with self._store.lock:
                    self.snapshot, self.picks, self.problem = snapshot, picks, None
                self._note_progress(snapshot, answers)
            return View(self.collection, data.labelling, data.names, tuple, self.snapshot)

    def start(self) -> None:
        """Retrain in the background after each change, until the store is closed."""
        context = contextvars.copy_context()  # It holds the number of threads to use.
        threading.Thread(target=context.run, args=[self._keep_up], name="retraining", daemon=True).start()

    def stop(self) -> None:
        """Let the background thread see that the store is closed."""
        self._changed.set()

    def _keep_up(self) -> None:
        while self._changed.wait() and not self._store.closed:
            self._changed.clear()
            try:
                self.retrain()
            except TopicBoostError as error:
                self.problem = str(error)
            except Exception as error:  # Labelling goes on with the last model, whatever the fault.
                if not self._store.closed:
                    logging.getLogger(__name__).exception("Training failed.")
                self.problem = f"Training failed: {error or type(error).__name__}"

    def _follow(self, changes: Changes) -> None:
        if any(kind in (ANSWER, CATEGORY) for kind, _ in changes):
            self.labels.update(key for kind, key in changes if kind == ANSWER)
            self.revision += 1
            self._changed.set()

    def _training_data(self) -> TrainingData:
        names, records = self._categories._names(), self._store.records[CATEGORY]
        keywords = {name: records[key]["keywords"] for key, name in names.items()}
        current = self._categories._current
        guessed = (own for own in self._answers.values() if "guess" in own and own["labels"] is not None)
        checks = [(current(own["labels"]), current(own["guess"])) for own in guessed]
        return TrainingData(self.revision, self.labels.now(), names, keywords, checks)

    def _note_progress(self, snapshot: Snapshot, answers: int) -> None:
        saved, current = dict(self._store.records[CHECKPOINT]), self._categories._current
        changes = checkpoint_changes(snapshot, self.collection, answers, saved, current)
        try:
            self._store.write(changes)
        except TopicBoostError:  # On a full disk, the user must still be able to download the labels.
            logging.getLogger(__name__).debug("A checkpoint was not saved.", exc_info=True)
