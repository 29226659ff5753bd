"""Lance 14 shortened its lists of stop words, and an index does not say which list built it."""

from pathlib import Path

import lance
import pyarrow as pa
import pytest
from shared_table import SharedTable

LISTS = Path(__file__).parents[3] / "main/resources/io/monodon/lance/index/stem/disputed.properties"
LINES = LISTS.read_text(encoding="utf-8").replace("\\\n", "").splitlines()
DISPUTED = {line.split()[0]: line.split()[2:] for line in LINES if not line.startswith(("#", "chinese"))}


def search(text: str) -> dict:
    return {"k": 1000, "full_text_query": {"query": text, "columns": ["text"]}}


@pytest.mark.parametrize("first", ["server", "pylance"])
@pytest.mark.parametrize("tokenizer", ["simple", "icu"])
def test_words_that_lance_13_dropped_are_found(local, first, tokenizer):
    table = SharedTable.create(local, pa.table({"id": [0, 1, 2], "text": ["we won", "not the end", "vitamin d"]}))
    (table.index if first == "server" else table.native_index)("text", "FTS", base_tokenizer=tokenizer)
    for row, word in enumerate(["won", "not", "d"]):
        assert table.ids(**search(word)) == table.native_ids(full_text_query=word) == [row]
    assert table.ids(**search("the")) == []
    assert "unusable_segments" not in table.plan(**search("vitamin"))
    assert ("unusable_segments" in table.plan(**search("won"))) == (first == "pylance")


@pytest.mark.parametrize("language", DISPUTED)
def test_our_index_has_every_word_that_pylance_looks_for(local, language):
    words = DISPUTED[language]
    options = {"language": language.title(), "base_tokenizer": "whitespace", "stem": False, "ascii_folding": False}
    table = SharedTable.create(local, pa.table({"id": range(len(words)), "text": words}))
    table.index("text", "FTS", **options)
    kept = [row for row, word in enumerate(words) if lance.tokenize(word, **options)]
    assert kept
    assert table.native_ids(full_text_query=" ".join(words)) == kept
    assert table.ids(**search(" ".join(words))) == list(range(len(words)))
