"""Arrow columns as PyTorch tensors."""

from typing import Any

import pyarrow as pa
import torch


def to_tensors(batch: pa.RecordBatch) -> dict[str, Any]:
    """Numbers, booleans and fixed-size lists of them become tensors, and any other column a Python list."""
    return {name: _convert(name, column) for name, column in zip(batch.schema.names, batch.columns, strict=True)}


def _convert(name: str, column: pa.Array) -> torch.Tensor | list[Any]:
    is_tensor = isinstance(column.type, pa.FixedShapeTensorType)
    values = column.storage if is_tensor else column
    shape, nulls = [len(column)], values.null_count
    while pa.types.is_fixed_size_list(values.type):
        shape.append(values.type.list_size)
        values = values.flatten()
        nulls += values.null_count
    if not (pa.types.is_integer(values.type) or pa.types.is_floating(values.type) or pa.types.is_boolean(values.type)):
        return list(column.to_pylist())
    if nulls:
        raise ValueError(f"Column {name!r} has nulls, which a tensor cannot hold. Filter them out, or give a transform")
    # Arrow's memory must not change, and a tensor's may.
    array = column.to_numpy_ndarray() if is_tensor else values.to_numpy(zero_copy_only=False).reshape(shape)
    return torch.from_numpy(array.copy())
