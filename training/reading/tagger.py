"""Fine-tune the tagger from a pretrained encoder, and save it as int8 ONNX."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from corpus.reading.model import ACTS, ENDINGS, NETWORK, PADDING, TAGS, VOCABULARY, token_ids
from corpus.reading.remarks import said
from corpus.reading.sentences import read_sentences
from corpus.text.chinese import HAN, simplified_characters
from index.models.compiler import save_as_int8
from training.reading.examples import TURNS, Example

PRETRAINED = "ibm-granite/granite-embedding-107m-multilingual"
# The pretrained vocabulary is most of the model's size, so only the pieces in use are kept.
PIECES, CHARACTERS = 14_000, 2_500
SPECIAL = range(4)
EPOCHS, BATCH, WARM_UP = 3, 32, 60
LOSS_WEIGHTS = torch.tensor([1.0] * len(ACTS) + [2, 1, 1, 1, 1] + [0.3] * len(ENDINGS))


class Tagger(torch.nn.Module):
    def __init__(self, pieces: Sequence[int]) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            PRETRAINED,
            dtype=torch.float32,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
        )
        # Frozen, so that a word which no label has keeps its place beside those that do.
        kept = self.encoder.embeddings.word_embeddings.weight[list(pieces)].detach()
        self.encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(kept))
        self.head = torch.nn.Linear(2 * kept.shape[1], len(TAGS))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        mask = ids != PADDING
        states = self.encoder(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.head(functional.dropout(torch.cat([states[:, 0], mean], 1), 0.1, self.training))


def fit(examples: Sequence[Example], folder: Path) -> None:
    torch.manual_seed(0)
    texts, by_reporter, targets = zip(*_rows(examples), strict=True)
    tokenizer, pieces = _vocabulary(texts)
    inputs = [
        torch.tensor(token_ids(tokenizer, text, by_reporter=own))
        for text, own in zip(texts, by_reporter, strict=True)
    ]
    tagger = Tagger(pieces)
    _train(tagger, inputs, torch.tensor(targets).float())
    save(tagger, tokenizer, folder)


def _rows(examples: Sequence[Example]) -> Iterator[tuple[str, bool, list[bool]]]:
    for _, thread, outcome, labels in examples:
        for comment in thread.comments:
            label = labels[comment.id]
            targets = [act in label.acts for act in ACTS] + [label.answer, label.confirmed]
            targets += [label.turn == turn for turn in TURNS.values()]
            targets += [outcome == one for one in ENDINGS]
            yield said(read_sentences(comment.body)), comment.author == thread.author, targets


def _vocabulary(texts: Sequence[str]) -> tuple[Tokenizer, list[int]]:
    """Keep single letters, common Chinese characters, the pieces in use, then common others."""
    full = AutoTokenizer.from_pretrained(PRETRAINED).backend_tokenizer
    full.no_truncation()
    full.no_padding()
    scored = json.loads(full.to_str())["model"]["vocab"]
    common = {scored[at][0]: at for at in sorted(range(len(scored)), key=lambda at: -scored[at][1])}
    letters = [at for piece, at in common.items() if re.fullmatch("▁?[ -~]?", piece)]
    chinese = [
        (piece, at)
        for piece, at in common.items()
        if re.fullmatch(f"[{HAN}]+", piece) and simplified_characters(piece) == piece
    ]
    characters = [at for piece, at in chinese if len(piece) == 1][:CHARACTERS]
    used = Counter(at for one in full.encode_batch(list(texts)) for at in set(one.ids))
    wanted = [*SPECIAL, *letters, *characters, *dict(used.most_common()), *dict(chinese).values()]
    pieces = sorted(list(dict.fromkeys(wanted))[:PIECES])
    tokenizer = Tokenizer(models.Unigram([tuple(scored[at]) for at in pieces], SPECIAL[-1]))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer, pieces


def _batches(inputs: Sequence[torch.Tensor]) -> Iterator[list[int]]:
    """Yield shuffled batches of similar length, since padding is wasted time."""
    random = np.random.default_rng(0)
    for _ in range(EPOCHS):
        batches = []
        for pool in np.array_split(random.permutation(len(inputs)), len(inputs) // 1024 + 1):
            ordered = sorted(pool.tolist(), key=lambda at: len(inputs[at]))
            batches += [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
        yield from (batches[at] for at in random.permutation(len(batches)))


def _train(tagger: Tagger, inputs: Sequence[torch.Tensor], targets: torch.Tensor) -> None:
    tagger.head.bias.data = torch.logit(targets.mean(0).clamp(min=1e-3))
    tagger.head.weight.data *= 0.3
    batches = list(_batches(inputs))
    groups = [
        {"params": tagger.encoder.parameters(), "lr": 2e-4},
        {"params": tagger.head.parameters(), "lr": 2e-3},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda at: min((at + 1) / WARM_UP, (len(batches) - at) / len(batches))
    )
    tagger.train()
    for step, batch in enumerate(batches):
        ids = torch.nn.utils.rnn.pad_sequence([inputs[at] for at in batch], True, PADDING)
        loss = functional.binary_cross_entropy_with_logits(
            tagger(ids), targets[batch], LOSS_WEIGHTS, reduction="sum"
        )
        optimizer.zero_grad()
        (loss / len(batch)).backward()
        torch.nn.utils.clip_grad_norm_(tagger.parameters(), 5)
        optimizer.step()
        schedule.step()
        if step % 100 == 0:
            print(f"step {step} of {len(batches)}", flush=True)


def save(tagger: Tagger, tokenizer: Tokenizer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / VOCABULARY), pretty=False)
    tagger.encoder.set_attn_implementation("eager")
    sample = token_ids(tokenizer, "that worked", by_reporter=True)
    save_as_int8(torch.nn.Sequential(tagger, torch.nn.Sigmoid()), sample, folder / NETWORK)
