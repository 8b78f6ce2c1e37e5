"""Run words through a model, one word to a sequence."""

import itertools
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

import vsmeval
from vsmeval_transformers import hub

MAX_PIECES = 512
BATCH_PIECES = 2048

_POOLINGS: dict[str, Callable[[torch.Tensor, slice], torch.Tensor]] = {
    "mean": lambda states, own: states[:, own].mean(1),
    "max": lambda states, own: states[:, own].amax(1),
    "first": lambda states, own: states[:, own.start],
    "last": lambda states, own: states[:, own.stop - 1],
    "cls": lambda states, own: states[:, 0],
    "sentence": lambda states, own: states.mean(1),
}


@dataclass(frozen=True)
class Pieces:
    """A word's tokens: its own from `start` to `stop`, between the model's special ones."""

    ids: list[int]
    start: int
    stop: int


@dataclass(frozen=True)
class Encoder:
    tokenizer: Any
    network: Any
    layer: int
    pooling: str

    @classmethod
    def load(cls, model: str, layer: int, pooling: str, device: str) -> "Encoder":
        try:
            torch.zeros(1, device=device).cpu()
        except (RuntimeError, AssertionError, ImportError) as error:
            raise vsmeval.UsageError(f"PyTorch cannot use --device {device}: {_gist(error)}") from None
        (name, revision), offline = hub.located(model), hub.is_offline()
        safely: dict[str, Any] = {
            "revision": revision,
            "local_files_only": offline,
            "trust_remote_code": False,
        }
        try:
            with _quietly():
                # The space makes a byte-level tokeniser read a word as it does inside a sentence.
                tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True, **safely)
                network, report = transformers.AutoModel.from_pretrained(
                    name, dtype=torch.float32, use_safetensors=True, output_loading_info=True, **safely
                )
        except (OSError, ValueError) as error:
            hint = " VSMEVAL_OFFLINE forbids downloads." if offline else ""
            raise vsmeval.UnavailableError(
                f"Cannot load the model {model!r}: {_gist(error)}{hint}"
            ) from error
        if missing := sorted(
            key for key in report["missing_keys"] if not key.startswith(("pooler.", "decoder."))
        ):
            raise vsmeval.UnavailableError(f"The model {model!r} lacks weights, such as {missing[0]}.")
        if not set(tokenizer.get_vocab().values()).difference(tokenizer.all_special_ids):
            raise vsmeval.UnavailableError(
                f"The model {model!r} has no tokeniser. Save that beside it, with its own `save_pretrained`."
            )
        if network.config.is_encoder_decoder:
            network = network.get_encoder()
        layers = network.config.num_hidden_layers
        if not -layers - 1 <= layer <= layers:
            raise vsmeval.UsageError(f"transformer.layer must be from {-layers - 1} to {layers} for {model}.")
        return cls(tokenizer, network.to(device).eval(), layer, pooling)

    def vocabulary(self, first: float) -> dict[str, Pieces]:
        """The first of the tokeniser's entries that are whole words, in its own order."""
        if not first:
            return {}
        entries = sorted(set(self.tokenizer.get_vocab().values()) - set(self.tokenizer.all_special_ids))
        spellings = (text.strip() for text in self.tokenizer.batch_decode([[entry] for entry in entries]))
        listed = {word: None for word in spellings if _is_word(word)}
        whole = {word: p for word, p in self.pieces(list(listed)).items() if p.stop - p.start == 1}
        ordered = sorted(whole.items(), key=lambda item: item[1].ids[item[1].start])
        return dict(ordered[: int(min(first, len(ordered)))])

    def pieces(self, words: Sequence[str]) -> dict[str, Pieces]:
        """Those of the words that the model can read: all their characters, and not too many pieces."""
        if not words:
            return {}
        texts = [word.replace("_", " ") for word in words]
        found = self.tokenizer(
            texts, return_special_tokens_mask=True, split_special_tokens=True, verbose=False
        )
        limit, pieces = min(MAX_PIECES, self.tokenizer.model_max_length), {}
        for word, ids, special in zip(words, found["input_ids"], found["special_tokens_mask"], strict=True):
            own = [i for i, is_special in enumerate(special) if not is_special]
            if own and len(ids) <= limit and all(ids[i] != self.tokenizer.unk_token_id for i in own):
                pieces[word] = Pieces(ids, own[0], own[-1] + 1)
        return pieces

    def embed(self, words: Sequence[Pieces], runtime: vsmeval.Runtime) -> NDArray[np.float32]:
        """A batch holds words of one length, so nothing is padded and no word can affect another."""

        def shape(i: int) -> tuple[int, int, int]:
            return len(words[i].ids), words[i].start, words[i].stop

        vectors = np.empty((len(words), self.network.config.hidden_size), np.float32)
        with (
            _threads(runtime.jobs),
            torch.inference_mode(),
            runtime.progress("Encoding words", len(words)) as advance,
        ):
            for (length, start, stop), group in itertools.groupby(
                sorted(range(len(words)), key=shape), shape
            ):
                while batch := list(itertools.islice(group, BATCH_PIECES // length)):
                    ids = torch.tensor([words[i].ids for i in batch], device=self.network.device)
                    output = self.network(
                        input_ids=ids, attention_mask=torch.ones_like(ids), output_hidden_states=True
                    )
                    pooled = _POOLINGS[self.pooling](output.hidden_states[self.layer], slice(start, stop))
                    vectors[batch] = pooled.cpu().numpy()
                    advance(len(batch))
        return vectors


def _is_word(text: str) -> bool:
    return text[:1].isalpha() and all(unicodedata.category(character)[0] in "LM" for character in text)


def _gist(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


@contextmanager
def _threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def _quietly() -> Iterator[None]:
    """Without the bar for loading weights, or the report on task heads that an encoder does not use."""
    logging = transformers.utils.logging
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()
