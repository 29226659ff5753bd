"""Tables for the tests of the package."""

import lancedb
import numpy as np
import pyarrow as pa

from places import URL, Place


def numbered(first: int, last: int) -> pa.Table:
    ids = np.arange(first, last)
    vectors = np.stack([ids, -ids], axis=1).astype(np.float32)
    return pa.table(
        {
            "id": ids,
            "vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), 2),
            "text": [f"row {'even' if id % 2 == 0 else 'odd'} w{id}" for id in ids],
        }
    )


def create(place: Place, rows: pa.Table, name: str = "t"):
    return lancedb.connect(f"db://{place.namespace}", host_override=URL, api_key=place.key).create_table(name, rows)
