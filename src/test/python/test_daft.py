import daft
import daft_lance

from catalogs import OWN_ICEBERG_KEYS, by_id, iceberg_catalog, lance_settings, rows, served_rows


def write_and_read_iceberg(place, settings=None):
    iceberg = iceberg_catalog(place.key, settings)
    catalog = daft.Catalog.from_iceberg(iceberg)
    name = f"{place.namespace}.t"
    catalog.create_table(name, daft.from_arrow(rows([7])))
    catalog.write_table(name, daft.from_arrow(rows([0, 1])), mode="overwrite")
    catalog.write_table(name, daft.from_arrow(rows([2, 3])))
    assert by_id(iceberg.load_table(name).scan().to_arrow()) == by_id(rows(range(4)))
    assert by_id(catalog.read_table(name).where("id > 0").to_arrow()) == by_id(rows([1, 2, 3]))


def test_writes_and_reads_iceberg(place):
    write_and_read_iceberg(place)


def test_uses_its_own_keys_on_a_root_without_a_role(plain):
    write_and_read_iceberg(plain, OWN_ICEBERG_KEYS)


def test_writes_and_reads_lance(place):
    table = {
        "table_id": [place.namespace, "t"],
        "namespace_impl": "rest",
        "namespace_properties": lance_settings(place.key),
    }
    daft_lance.write_lance(daft.from_arrow(rows([0, 1])), **table)
    daft_lance.write_lance(daft.from_arrow(rows([2, 3])), mode="append", **table)
    assert served_rows(place) == by_id(rows(range(4)))
    assert by_id(daft_lance.read_lance(**table).where("id > 1").to_arrow()) == by_id(rows([2, 3]))
