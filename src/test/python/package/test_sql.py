import socket
import threading
from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest

import monodon
from places import URL
from tables import create, numbered


@pytest.fixture
def client(local):
    return monodon.connect(URL, local.key)


def test_gives_arrow_for_parameters_of_each_form(client, local):
    create(local, numbered(0, 10))
    name = f'"{local.namespace}".t'

    assert client.sql(f"SELECT id FROM {name} WHERE id > ? ORDER BY id", [7]) == pa.table({"id": [8, 9]})
    found = client.sql("SELECT id FROM t WHERE text = $text", {"text": "row odd w3"}, namespace=local.namespace)
    assert found.to_pylist() == [{"id": 3}]
    for vector in ([4.1, -4.1], np.float32([4.1, -4.1]), (np.int64(4), -4)):
        nearest = client.sql(f"SELECT id FROM {name} ORDER BY distance(vector, ?) LIMIT 1", [vector])
        assert nearest.to_pylist() == [{"id": 4}]
    assert client.sql(f"SELECT text FROM {name} WHERE false").column_names == ["text"]


def test_keeps_the_values_of_parameters(client):
    values = [date(2027, 1, 2), datetime(2027, 1, 2, 3, 4, 5, 6, UTC), Decimal("1.10"), "it's ?", None, 2**62 + 1, True]
    rows = client.sql("SELECT ?::DATE, ?::TIMESTAMPTZ, ?::DECIMAL(5, 2), ?, ?::INT, ?, ?", values)
    assert [column[0].as_py() for column in rows.columns] == values


def test_names_the_cause_of_a_failure(client):
    with pytest.raises(monodon.MonodonError, match=r"line 2, column 3") as mistake:
        client.sql("SELECT\n  nothing_here")
    assert mistake.value.code == "invalid_input"
    with pytest.raises(monodon.MonodonError) as late:
        client.sql("SELECT max(hash(range)) FROM range(1000000000000)", timeout=0.2)
    assert late.value.code == "timed_out"
    for parameters in ("text", [b"bytes"]):
        with pytest.raises(TypeError):
            client.sql("SELECT ?", parameters)


def test_sends_no_statement_again_when_its_reply_is_lost():
    requests = []

    def drop(listener):
        while (connection := listener.accept()[0]) and (request := connection.recv(1 << 16)):
            requests.append(request)
            connection.close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        dropping = threading.Thread(target=drop, args=[listener])
        dropping.start()
        with pytest.raises(monodon.MonodonError):
            monodon.connect(f"http://127.0.0.1:{listener.getsockname()[1]}", "key").sql("DELETE FROM a.b")
        socket.create_connection(listener.getsockname()).close()
        dropping.join()
    assert len(requests) == 1
