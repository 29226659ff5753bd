import lance
import lance_namespace as ln
import pyarrow as pa
import pytest

from catalogs import by_id, lance_catalog, rows
from places import new_key


def stream(table):
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def test_manages_namespaces_and_tables(place):
    catalog, inner = lance_catalog(place.key), [place.namespace, "a b"]
    catalog.create_namespace(ln.CreateNamespaceRequest(id=inner, properties={"team": "x"}))
    assert catalog.list_namespaces(ln.ListNamespacesRequest(id=[place.namespace])).namespaces == ["a b"]
    assert catalog.describe_namespace(ln.DescribeNamespaceRequest(id=inner)).properties["team"] == "x"
    catalog.create_table(ln.CreateTableRequest(id=[*inner, "t"]), stream(rows([1])))
    catalog.rename_table(ln.RenameTableRequest(id=[*inner, "t"], new_table_name="u"))
    assert catalog.list_tables(ln.ListTablesRequest(id=inner)).tables == ["u"]
    with pytest.raises(ln.NamespaceNotEmptyError):
        catalog.drop_namespace(ln.DropNamespaceRequest(id=inner))
    catalog.drop_table(ln.DropTableRequest(id=[*inner, "u"]))
    with pytest.raises(ln.TableNotFoundError):
        catalog.describe_table(ln.DescribeTableRequest(id=[*inner, "u"]))
    catalog.drop_namespace(ln.DropNamespaceRequest(id=inner))


def test_changes_and_queries_rows_in_the_server(place):
    catalog, table = lance_catalog(place.key), [place.namespace, "t"]
    catalog.create_table(ln.CreateTableRequest(id=table), stream(rows([0, 1])))
    catalog.insert_into_table(ln.InsertIntoTableRequest(id=table), stream(rows([2])))
    merge = ln.MergeInsertIntoTableRequest(
        id=table, on=["id"], when_matched_update_all=True, when_not_matched_insert_all=True
    )
    catalog.merge_insert_into_table(merge, stream(rows([2, 3], "new")))
    catalog.delete_from_table(ln.DeleteFromTableRequest(id=table, predicate="id = 0"))
    catalog.create_table_tag(ln.CreateTableTagRequest(id=table, tag="first", version=1))
    expected = by_id(rows([1])) + by_id(rows([2, 3], "new"))
    found = catalog.query_table(ln.QueryTableRequest(id=table, k=10, vector={}))
    assert by_id(pa.ipc.open_file(found.data).read_all()) == expected
    assert catalog.count_table_rows(ln.CountTableRowsRequest(id=table, predicate="id > 1")).count == 2
    assert catalog.list_table_tags(ln.ListTableTagsRequest(id=table)).tags["first"].version == 1

    described = catalog.describe_table(ln.DescribeTableRequest(id=table))
    assert by_id(lance.dataset(described.location, storage_options=described.storage_options).to_table()) == expected


def test_a_reader_cannot_create(local):
    catalog = lance_catalog(new_key(local.namespace, "read"))
    with pytest.raises(ln.PermissionDeniedError):
        catalog.declare_table(ln.DeclareTableRequest(id=[local.namespace, "t"]))
