/// Reads Parquet files into Arrow batches, column by column, for imports and for Iceberg tables.
@NullMarked
package io.monodon.parquet;

import org.jspecify.annotations.NullMarked;
