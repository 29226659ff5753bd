import lance
import polars as pl

from catalogs import OWN_ICEBERG_KEYS, by_id, iceberg_catalog, lance_table, rows, served_rows


def write_and_read_iceberg(place, settings=None):
    table = iceberg_catalog(place.key, settings).create_table((place.namespace, "t"), rows([]).schema)
    pl.from_arrow(rows([7])).write_iceberg(table, mode="append")
    pl.from_arrow(rows([0, 1])).write_iceberg(table, mode="overwrite")
    pl.from_arrow(rows([2, 3])).lazy().sink_iceberg(table, mode="append")
    assert by_id(table.refresh().scan().to_arrow()) == by_id(rows(range(4)))
    found = pl.scan_iceberg(table, reader_override="native").filter(pl.col("id") > 0).collect()
    assert by_id(found.to_arrow()) == by_id(rows([1, 2, 3]))


def test_writes_and_reads_iceberg(place):
    write_and_read_iceberg(place)


def test_uses_its_own_keys_on_a_root_without_a_role(plain):
    write_and_read_iceberg(plain, OWN_ICEBERG_KEYS)


def test_writes_and_reads_lance(place):
    """Polars has no writer for Lance, but pylance takes its frames."""
    lance.write_dataset(pl.from_arrow(rows(range(4))).to_arrow(), **lance_table(place))
    assert served_rows(place) == by_id(rows(range(4)))
    found = pl.scan_lance(lance.dataset(**lance_table(place))).filter(pl.col("id") > 1).collect()
    assert by_id(found.to_arrow()) == by_id(rows([2, 3]))
