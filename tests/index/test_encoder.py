import shutil
import subprocess
import sys

import numpy as np
import pytest

from corpus.errors import WenguError
from index.encoder import DEFAULT_MODEL, Encoder
from index.models import compiler
from index.models.plan import shipped_plans
from index.models.tokens import load_tokenizer
from index.search import SearchIndex
from tests.threads import issue
from tests.webhooks.stories import CACHE_BODY, FONT_BODY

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


@pytest.mark.large
@pytest.mark.parametrize("which", ["encoder", "rerank_encoder"])
def test_the_shipped_graphs_agree_with_sentence_transformers(index, which):
    from sentence_transformers import SentenceTransformer

    encoder = getattr(index, which)
    [plan] = (one for one in shipped_plans() if one.name == encoder.name)
    original = SentenceTransformer(
        plan.name, revision=plan.revision, model_kwargs={"dtype": "float32"}
    )
    original.max_seq_length = encoder.most_tokens
    texts = ["Hi", CACHE_BODY, FONT_BODY, FONT_BODY * 20, "Ünïcode ① ｆｕｌｌ width 🙂\ttab"]
    tokenize = load_tokenizer(encoder.folder)
    assert [tokenize(one).tolist() for one in texts[:4]] == original.tokenizer(
        texts[:4], truncation=True, max_length=encoder.most_tokens
    )["input_ids"]
    assert tokenize("".join(map(chr, range(0x3000)))).max() < len(original.tokenizer)
    expected = original.encode(texts, normalize_embeddings=True)
    agreement = (np.stack(list(map(encoder.encode, texts))) * expected).sum(axis=1)
    assert agreement.min() > 0.97


def test_only_another_model_needs_torch(other_model, tmp_path):
    assert not Encoder(DEFAULT_MODEL, tmp_path).needs_torch
    assert Encoder(other_model.name, tmp_path).needs_torch
    assert not other_model.needs_torch


def test_a_compiled_model_runs_without_torch(index):
    index.warm_up()
    script = "import sys, wengu.wiring as w; w.open_index(w.open_store()).warm_up(); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_changed_model_indexes_again_and_never_mixes_vectors(
    store, index, repository, other_model
):
    store.save_threads(repository.id, [issue(1, "export fails"), issue(2, "dark theme")])
    index.catch_up(repository.id)
    changed = SearchIndex(store, other_model, index.rerank_encoder)
    assert sorted(changed.indexer.backlog(repository.id)) == [1, 2]
    store.save_threads(repository.id, [issue(3, "slow start")])
    for either in (changed, index, SearchIndex(store, index.encoder, index.rerank_encoder)):
        query = either.query(repository.id, issue(9, "export fails"))
        assert either.search(repository.id, query)[0].ref.key == "1"


def copy_of(encoder, cache):
    encoder.encode("compile")
    copy = Encoder(encoder.name, cache)
    shutil.copytree(encoder.folder, copy.folder)
    return copy


def zeroed(data):
    return bytes(len(data))


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


def cut_short(data):
    return data[:50]


def spoil(path, damage):
    path.write_bytes(damage(path.read_bytes()))


@pytest.fixture
def compiler_runs(monkeypatch):
    """Put a script in the place of the compiler's process."""
    run = subprocess.run
    return lambda script: monkeypatch.setattr(
        subprocess, "run", lambda _, **options: run([sys.executable, "-c", script], **options)
    )


@pytest.mark.parametrize("damage", [zeroed, flipped, cut_short])
@pytest.mark.parametrize(
    "name", ["model.onnx", "model.onnx.data", "tokenizer.json", "manifest.json"]
)
def test_a_damaged_file_is_not_taken_for_a_model(other_model, tmp_path, name, damage):
    copy = copy_of(other_model, tmp_path)
    assert copy.compiled
    spoil(copy.folder / name, damage)
    assert not copy.compiled


def test_a_damaged_model_is_compiled_again(other_model, tmp_path, capsys):
    copy = copy_of(other_model, tmp_path)
    spoil(copy.folder / "model.onnx.data", zeroed)
    assert np.allclose(copy.encode("again"), other_model.encode("again"))
    assert "is damaged; preparing it again" in capsys.readouterr().err
    assert copy.compiled


def test_without_torch_a_damaged_model_is_refused_as_that(other_model, tmp_path, compiler_runs):
    copy = copy_of(other_model, tmp_path)
    spoil(copy.folder / "model.onnx.data", flipped)
    compiler_runs("""import sys; sys.exit("No module named 'onnx'")""")
    for _ in range(2):
        with pytest.raises(WenguError, match=r"is damaged .*No module named .*--compile"):
            copy.encode("text")


@pytest.mark.parametrize("byte", [b"\0", b"\xff"])
def test_damage_after_the_check_gives_no_vector(index, tmp_path, byte):
    copy = copy_of(index.encoder, tmp_path)
    assert copy.manifest
    spoil(copy.folder / "model.onnx.data", lambda data: byte * len(data))
    with pytest.raises(WenguError, match="unusable vector"):
        copy.start("text").result()


@pytest.mark.parametrize("script", ["import os; os.kill(os.getpid(), 9)", "raise MemoryError"])
def test_a_killed_compiler_probably_lacked_memory(tmp_path, compiler_runs, script):
    compiler_runs(script)
    with pytest.raises(WenguError, match="probably ran out of memory"):
        Encoder("acme/large", tmp_path).encode("text")


def test_the_compiler_names_an_error_that_has_no_message(monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(compiler, "compile_model", fail)
    with pytest.raises(SystemExit, match="MemoryError"):
        compiler.main("acme/large", "folder", "128")


def test_an_unreachable_hub_is_one_sentence_that_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(WenguError, match=r"^Cannot prepare the model acme/none: .*WENGU_MODEL.*$"):
        Encoder("acme/none", tmp_path).encode("text")
