import importlib.resources

import duckdb
import lance
import pytest

from catalogs import OWN_ICEBERG_KEYS, by_id, iceberg_catalog, lance_table, rows, served_rows
from places import S3_ACCESS_KEY, S3_ENDPOINT, S3_SECRET_KEY, URL, Place, call

HOST = S3_ENDPOINT.removeprefix("http://")


@pytest.fixture
def db(tmp_path):
    """Its extensions come from their Python packages, and it downloads none."""
    settings = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "extension_directory": str(tmp_path),
        "secret_directory": str(tmp_path),
    }
    with duckdb.connect(config=settings) as connection:
        for name in ["httpfs", "avro", "iceberg", "lance"]:
            package = importlib.resources.files(f"duckdb_extension_{name}")
            connection.load_extension(str(package / f"extensions/v{duckdb.__version__}/{name}.duckdb_extension"))
        connection.sql(f"SET s3_endpoint = '{HOST}'")
        yield connection


def attach_iceberg(db, place):
    db.sql(f"ATTACH '' AS lake (TYPE iceberg, ENDPOINT '{URL}/iceberg', TOKEN '{place.key}')")
    return f"lake.{place.namespace}.t"


def attach_lance(db, place):
    """The extension leaves the namespace out of a table's id, so a header gives it."""
    db.sql(f"""ATTACH OR REPLACE '$' AS lake (TYPE lance, ENDPOINT '{URL}', API_KEY '{place.key}',
               HEADER 'x-lancedb-database={place.namespace}')""")
    return "lake.main.t"


def select(db, table):
    return by_id(db.sql(f"FROM {table}").to_arrow_table())


def create(db, table):
    db.sql(f"CREATE TABLE {table} AS SELECT range AS id, 'row ' || range AS text FROM range(3)")


def change(db, table):
    """Returns the rows that it leaves."""
    db.sql(f"INSERT INTO {table} VALUES (3, 'row 3')")
    db.sql(f"UPDATE {table} SET text = 'new 3' WHERE id = 3")
    db.sql(f"DELETE FROM {table} WHERE id = 0")
    return by_id(rows([1, 2])) + by_id(rows([3], "new"))


def test_reads_iceberg(db, place):
    iceberg_catalog(place.key).create_table((place.namespace, "t"), rows([]).schema).append(rows(range(5)))
    assert select(db, attach_iceberg(db, place) + " WHERE id > 2") == by_id(rows([3, 4]))


def test_writes_iceberg(db, place):
    table = attach_iceberg(db, place)
    create(db, table)
    expected = change(db, table)
    assert select(db, table) == expected
    assert by_id(iceberg_catalog(place.key).load_table((place.namespace, "t")).scan().to_arrow()) == expected


def test_uses_its_own_secret_on_a_root_without_a_role(db, plain):
    db.sql(f"""CREATE SECRET (TYPE s3, KEY_ID '{S3_ACCESS_KEY}', SECRET '{S3_SECRET_KEY}',
               ENDPOINT '{HOST}', URL_STYLE 'path', USE_SSL false, REGION 'us-east-1')""")
    table = attach_iceberg(db, plain)
    create(db, table)
    expected = change(db, table)
    assert select(db, table) == expected
    written = iceberg_catalog(plain.key, OWN_ICEBERG_KEYS).load_table((plain.namespace, "t"))
    assert by_id(written.scan().to_arrow()) == expected


def test_adds_columns_with_defaults(db, local):
    table = attach_iceberg(db, local)
    db.sql(f"CREATE TABLE {table} (id BIGINT, at_ STRUCT(x INT)) WITH ('format-version' = 3)")
    db.sql(f"INSERT INTO {table} VALUES (1, {{x: 2}})")
    db.sql(f"ALTER TABLE {table} ADD COLUMN score DOUBLE DEFAULT 1")
    db.sql(f"ALTER TABLE {table} ADD COLUMN note VARCHAR DEFAULT NULL")
    db.sql(f"INSERT INTO {table} (id) VALUES (2)")
    assert db.sql(f"SELECT id, score, note FROM {table} ORDER BY id").fetchall() == [(1, 1.0, None), (2, 1.0, None)]
    preview = call("GET", f"api/v1/tables/{local.namespace}.t/preview")
    assert [row["score"] for row in preview["rows"]] == [1.0, 1.0]


def test_reads_lance(db, place):
    lance.write_dataset(rows(range(5)), **lance_table(place))
    table = attach_lance(db, place)
    assert db.sql("SHOW TABLES FROM lake.main").fetchall() == [("t",)]
    assert select(db, table + " WHERE id > 2") == by_id(rows([3, 4]))
    assert db.sql(f"SELECT count(*) FROM {table}").fetchall() == [(5,)]


def test_writes_lance_on_local_disk(db, local):
    table = attach_lance(db, local)
    # Until it has listed the tables, the extension drops the rows of CREATE TABLE AS.
    assert db.sql("SHOW TABLES FROM lake.main").fetchall() == []
    create(db, table)
    # It learns of the new table only by attaching again.
    attach_lance(db, local)
    expected = change(db, table)
    assert select(db, table) == expected
    assert served_rows(local) == expected


def test_leaves_the_query_out_of_create_table_as_until_it_has_listed_the_tables(db, local):
    """The server then sees the requests of a plain CREATE TABLE. Once this fails, drop the docs' warning."""

    def plans_the_query(name: str) -> bool:
        return "RANGE" in db.sql(f"EXPLAIN CREATE TABLE lake.main.{name} AS FROM range(3)").fetchone()[1]

    attach_lance(db, local)
    assert not plans_the_query("a")
    db.sql("SHOW TABLES FROM lake.main").fetchall()
    assert plans_the_query("b")
    db.sql("CREATE TABLE lake.main.c (id BIGINT)")
    assert not plans_the_query("d")


def test_pylance_stores_its_results(db, place):
    lance.write_dataset(rows(range(5)), **lance_table(place))
    table = attach_lance(db, place)
    lance.write_dataset(db.sql(f"FROM {table} WHERE id > 2").to_arrow_reader(), **lance_table(place, "copy"))
    assert served_rows(place, "copy") == by_id(rows([3, 4]))


def test_vended_credentials_refuse_its_lance_commits(db):
    """The extension puts its manifests straight into storage, though the catalog says that it manages versions."""
    place = Place.create("vended")
    lance.write_dataset(rows([0]), **lance_table(place))
    with pytest.raises(duckdb.Error, match=r"(?s)\.manifest.*AccessDenied"):
        db.sql(f"INSERT INTO {attach_lance(db, place)} VALUES (1, 'row 1')")
    assert served_rows(place) == by_id(rows([0]))
