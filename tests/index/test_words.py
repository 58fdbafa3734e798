from hypothesis import given
from hypothesis import strategies as st

from index.words import fold, spellings, words


def split(text):
    return set(words(fold(text)))


def test_identifiers_are_kept_whole_and_split():
    assert split("loadModelFile") >= {"load", "model", "file"}
    assert split("load_model_file") > {"load", "model", "file"}


def test_english_is_stemmed_and_loses_its_filler():
    assert split("The crashes") == split("crashed")


def test_chinese_is_cut_into_words_and_loses_its_filler():
    assert split("请问这个模型训练报错") == {"模型", "训练"}


def test_traditional_and_full_width_forms_fold_to_the_usual_ones():
    assert split("訓練時記憶體不足 ＣＵＤＡ") == split("训练时内存不足 CUDA")


def test_simplified_text_is_left_as_it_is():
    assert fold("打开文件") == "打开文件"


def test_addresses_and_hashes_are_no_words():
    assert split("0x7f5fcbe92e6d 9f10f49ab") == set()


def test_spellings_lead_back_to_what_was_typed():
    assert set(spellings("Exporting 字体").values()) == {"Exporting", "字体"}
    assert set(spellings("__token__ max_size").values()) == {"token", "max_size"}


@given(st.text())
def test_any_text_splits_into_words_without_spaces(text):
    assert all(word and not word.isspace() for word in split(text))
