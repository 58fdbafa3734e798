import shutil
import subprocess
import sys

import numpy as np
import pytest

from corpus.errors import WenguError
from index.encoder import Encoder
from index.search import SearchIndex
from tests.threads import issue

MAKE_MODEL = """
import sys
from sentence_transformers import SentenceTransformer
from transformers import BertConfig, BertModel, BertTokenizer
words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abcdefghijklmnopqrstuvwxyz"]
words += ["##" + letter for letter in words[5:]]
BertTokenizer(vocab={word: at for at, word in enumerate(words)}).save_pretrained(sys.argv[1])
config = BertConfig(vocab_size=len(words), hidden_size=64, num_hidden_layers=1,
                    num_attention_heads=2, intermediate_size=64)
BertModel(config).save_pretrained(sys.argv[1])
SentenceTransformer(sys.argv[1]).save(sys.argv[1])
"""


@pytest.fixture(scope="module")
def other_model(tmp_path_factory):
    """A second model, in a folder: tiny, untrained, and with another number of dimensions."""
    folder = tmp_path_factory.mktemp("model")
    subprocess.run([sys.executable, "-c", MAKE_MODEL, folder], check=True, capture_output=True)
    encoder = Encoder(str(folder), tmp_path_factory.mktemp("cache"))
    encoder.encode("compile")
    return encoder


def test_a_translation_is_nearer_than_another_question(index):
    encode = index.encoder.encode
    asked = encode("How do I change the default port?")
    assert np.linalg.norm(asked) == pytest.approx(1, abs=1e-4)
    assert asked @ encode("怎么修改默认端口？") > asked @ encode("How do I export a PDF?")


def test_a_compiled_model_runs_without_torch(index):
    index.warm_up()
    script = "import sys, wengu.wiring as w; w.open_index(w.open_store()).warm_up(); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_changed_model_indexes_again_and_never_mixes_vectors(
    store, index, repository, other_model
):
    store.save_threads(repository.id, [issue(1, "export fails"), issue(2, "dark theme")])
    index.catch_up(repository.id)
    changed = SearchIndex(store, other_model)
    assert sorted(changed.indexer.backlog(repository.id)) == [1, 2]
    store.save_threads(repository.id, [issue(3, "slow start")])
    for either in (changed, index, SearchIndex(store, index.encoder)):
        assert either.search(repository.id, issue(9, "export fails"))[0].thread.number == 1


@pytest.mark.parametrize("name", ["model.onnx.data", "manifest.json"])
def test_a_truncated_model_file_is_not_taken_for_a_model(other_model, tmp_path, name):
    copy = Encoder(other_model.name, tmp_path)
    shutil.copytree(other_model.folder, copy.folder)
    assert copy.compiled
    (copy.folder / name).write_bytes((copy.folder / name).read_bytes()[:50])
    assert not copy.compiled
    if name != "manifest.json":
        assert np.allclose(copy.encode("again"), other_model.encode("again"))


def test_an_unreachable_hub_is_one_sentence_that_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(WenguError, match=r"^Cannot prepare the model acme/none .*WENGU_MODEL.*$"):
        Encoder("acme/none", tmp_path).encode("text")
