import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import lance
import pytest
from lance.fragment import write_fragments
from lance_namespace import DeclareTableRequest

from catalogs import OWN_LANCE_KEYS, by_id, lance_table, rows, served_rows
from places import Place, new_key


def test_writes_and_reads(place):
    table = lance_table(place)
    lance.write_dataset(rows([0, 1]), **table)
    lance.write_dataset(rows([2, 3]), mode="append", **table)
    dataset = lance.dataset(**table)
    dataset.delete("id = 0")
    dataset.merge_insert("id").when_matched_update_all().when_not_matched_insert_all().execute(rows([3, 4], "new"))
    expected = by_id(rows([1, 2])) + by_id(rows([3, 4], "new"))
    assert served_rows(place) == expected
    assert by_id(lance.dataset(**table).to_table()) == expected
    assert by_id(lance.dataset(version=1, **table).to_table()) == by_id(rows([0, 1]))


def test_uses_its_own_keys_on_a_root_without_a_role(plain):
    table = {**lance_table(plain), "storage_options": OWN_LANCE_KEYS}
    lance.write_dataset(rows([0]), **table)
    lance.write_dataset(rows([1]), mode="append", **table)
    assert by_id(lance.dataset(**table).to_table()) == served_rows(plain) == by_id(rows([0, 1]))


def test_a_reader_cannot_write(place):
    lance.write_dataset(rows([0]), **lance_table(place))
    reader = lance_table(Place(place.root, place.namespace, new_key(place.namespace, "read")))
    assert by_id(lance.dataset(**reader).to_table()) == by_id(rows([0]))
    # S3 refuses its files. On local disk the catalog refuses its commit, which Lance reports as an unknown result.
    with pytest.raises(OSError, match="AccessDenied" if place.root == "vended" else "Commit result"):
        lance.write_dataset(rows([1]), mode="append", **reader)
    assert served_rows(place) == by_id(rows([0]))


@pytest.fixture(scope="module")
def workers():
    """Two processes, each of which is sure to get its task."""
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as first, ProcessPoolExecutor(1, spawn) as second:
        yield [first, second]


def write_part(place, location, options, ids):
    return write_fragments(rows(ids), location, storage_options=options, **lance_table(place))


def test_commits_the_fragments_of_several_processes_at_once(place, workers):
    table = lance_table(place)
    declared = table["namespace_client"].declare_table(DeclareTableRequest(id=table["table_id"]))
    location, options = declared.location, declared.storage_options

    def write(*parts):
        tasks = [w.submit(write_part, place, location, options, ids) for w, ids in zip(workers, parts, strict=True)]
        return [fragment for task in tasks for fragment in task.result()]

    def commit(operation, read_version):
        return lance.LanceDataset.commit(
            location,
            operation,
            read_version,
            storage_options=options,
            namespace_client_managed_versioning=declared.managed_versioning,
            **table,
        )

    assert commit(lance.LanceOperation.Overwrite(rows([]).schema, write([0, 1], [2, 3])), 0).version == 1
    fragments = write([4], [5])
    assert served_rows(place) == by_id(rows(range(4)))
    assert commit(lance.LanceOperation.Append(fragments), 1).version == 2
    assert served_rows(place) == by_id(rows(range(6)))
