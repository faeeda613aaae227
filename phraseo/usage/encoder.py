"""Vectors from a pretrained contextual encoder, which stays frozen."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from phraseo.arrays import Array
from phraseo.errors import InputError, require_extra
from phraseo.model.spotting import Span
from phraseo.progress import progress
from phraseo.usage.uses import UseText

WINDOW_WORDS = 25
MOST_PIECES, MOST_SENTENCE_PIECES = 192, 400
BATCH = 24
Excerpt = tuple[str, tuple[Span, ...]]


class Encoder:
    """A Hugging Face model, by hub name or folder. Only safetensors load, and none of its code."""

    def __init__(self, name: str) -> None:
        if name.startswith((".", "/", "~")) and not Path(name).is_dir():
            raise InputError(f"There is no folder '{name}'. Name one, or a model on the hub.")
        require_extra("encoder", "torch", "transformers")
        import torch
        from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        # bfloat16 is three times faster where the CPU has it, and slower elsewhere.
        native = device() == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
        try:
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            depth = config.num_hidden_layers
            config.num_hidden_layers = depth - depth // 6  # the top serves the pretraining task
            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model = AutoModel.from_pretrained(
                name, config=config, use_safetensors=True, trust_remote_code=False
            )
        except Exception as error:  # the hub, the tokenizer and the weights each raise their own
            cause = str(error).strip().partition("\n")[0]
            raise InputError(
                f"The encoder '{name}' cannot be loaded: {cause} Name a model on the Hugging Face "
                "hub, or a folder, that has a tokenizer and safetensors weights."
            ) from error
        if config.is_encoder_decoder or self._tokenizer.pad_token is None:
            raise InputError(f"'{name}' is not an encoder. Name one such as xlm-roberta-base.")
        self._model = model.to(device(), torch.bfloat16 if native else torch.float32).eval()
        self._depth = depth
        self.size: int = config.hidden_size

    def encode(self, passages: Sequence[UseText]) -> Array:
        """Two vectors a passage: of its marked words, and of its other words."""
        wanted = [*map(_in_context, passages)]
        excerpts = sorted(set(wanted), key=lambda excerpt: (len(excerpt[0]), excerpt))
        vectors = np.zeros((len(excerpts), 2, self.size), np.float32)
        with progress("Encoding", sum(len(text) for text, _ in excerpts)) as advance:
            for start in range(0, len(excerpts), BATCH):
                batch = excerpts[start : start + BATCH]
                vectors[start : start + BATCH] = self._pooled(batch)
                advance(sum(len(text) for text, _ in batch))
        places = {excerpt: place for place, excerpt in enumerate(excerpts)}
        return vectors[[places[excerpt] for excerpt in wanted]]

    def words(self, sentences: Sequence[Sequence[str]]) -> Array:
        """A vector for each word of each sentence, in half precision."""
        starts = np.cumsum([0, *map(len, sentences)])
        vectors = np.zeros((starts[-1], self.size), np.float16)
        order = sorted(range(len(sentences)), key=lambda at: len(" ".join(sentences[at])))
        with progress("Encoding", len(vectors)) as advance:
            for batch in (order[at : at + BATCH] for at in range(0, len(order), BATCH)):
                excerpts = [_spaced(sentences[at]) for at in batch]
                states, shares, _ = self._pieces(excerpts, MOST_SENTENCE_PIECES, self._depth // 2)
                for at, own, share in zip(batch, states, shares, strict=True):
                    vectors[starts[at] : starts[at + 1]] = share @ own
                    advance(len(share))
        return vectors

    def _pooled(self, batch: list[Excerpt]) -> Array:
        """The mean over the marked words, and over the rest. Higher layers tell senses best."""
        states, shares, real = self._pieces(batch, MOST_PIECES, self._depth * 3 // 4)
        marked = np.array([each.sum(axis=0) for each in shares])
        weights = np.stack([marked, real * (marked == 0)], axis=1)
        return np.asarray(weights / np.maximum(weights.sum(axis=2, keepdims=True), 1) @ states)

    def _pieces(
        self, batch: list[Excerpt], most: int, lowest: int
    ) -> tuple[Array, list[Array], Array]:
        """The mean of the layers from `lowest` on, for each piece of text; each piece's share in
        each marked word; and which pieces are no padding."""
        import torch

        inputs = self._tokenizer(
            [text for text, _ in batch],
            padding=True,
            truncation=True,
            max_length=min(most, self._tokenizer.model_max_length),
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        shares, real = [], inputs["attention_mask"].numpy()
        for (_, marks), offsets in zip(batch, inputs.pop("offset_mapping").numpy(), strict=True):
            start, end = np.array(marks).reshape(-1, 2).T[:, :, None]
            inside = (offsets[:, 0] < end) & (offsets[:, 1] > start)
            shares.append(inside / inside.sum(axis=1, keepdims=True, dtype=np.float32).clip(1))
        with torch.inference_mode():
            layers = self._model(**inputs.to(device()), output_hidden_states=True).hidden_states
            states = torch.stack(layers[lowest:]).float().mean(dim=0).cpu().numpy()
        return states, shares, real


encoder_named = lru_cache(1)(Encoder)


def device() -> str:
    """A GPU where there is one."""
    import torch

    return str(torch.accelerator.current_accelerator(check_available=True) or "cpu")


def _spaced(words: Sequence[str]) -> Excerpt:
    ends = np.cumsum([len(word) + 1 for word in words]).tolist()
    marks = ((end - len(word), end) for word, end in zip(words, ends, strict=True))
    return "".join(f" {word}" for word in words), (*marks,)


def _in_context(passage: UseText) -> Excerpt:
    marked = passage.marked or range(len(passage.spans))
    start = passage.spans[max(marked[0] - WINDOW_WORDS, 0)][0]
    end = passage.spans[min(marked[-1] + WINDOW_WORDS, len(passage.spans) - 1)][1]
    marks = tuple((passage.spans[i][0] - start, passage.spans[i][1] - start) for i in marked)
    return passage.text[start:end], marks
