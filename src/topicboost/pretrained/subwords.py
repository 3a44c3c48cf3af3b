"""An encoder's own tokenizer."""

import contextlib
import os
import threading
from pathlib import Path

from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from topicboost.errors import SettingError

_compiling = threading.Lock()
if hasattr(os, "register_at_fork"):  # A child would wait for ever for a thread that it does not inherit.
    os.register_at_fork(
        before=_compiling.acquire, after_in_parent=_compiling.release, after_in_child=_compiling.release
    )


class SubwordTokenizer:
    """Compiles on a thread of its own, as a multilingual one takes longer than the rest of a short run."""

    def __init__(self, path: Path, most_tokens: int, n_embeddings: int) -> None:
        self._path, self._n_embeddings = path, n_embeddings
        self._source = Tokenizer.from_file(path)
        self._source.padding = None
        self._source.truncation = Truncation(most_tokens)
        self._compiled: CompiledTokenizer | None = None
        threading.Thread(target=self._compile_early).start()

    def ids(self, text: str) -> list[int]:
        """The text's tokens, between one that opens it and one that closes it."""
        compiled = self._compile() if self._compiled is None else self._compiled
        return compiled.encode(text, encode_special_tokens=True).ids

    def _compile_early(self) -> None:
        with contextlib.suppress(SettingError):  # The first text meets the same error.
            self._compile()

    def _compile(self) -> CompiledTokenizer:
        with _compiling:
            if self._compiled is None:
                try:
                    compiled = self._source.compile()
                except ValueError as error:
                    raise SettingError(f"The tokenizer {self._path} cannot be used: {error}") from error
                if compiled.get_vocab_size() > self._n_embeddings or len(compiled.encode("")) != 2:
                    raise SettingError(
                        f"The tokenizer {self._path} does not belong to the weights beside it."
                    )
                self._compiled = compiled
            return self._compiled
