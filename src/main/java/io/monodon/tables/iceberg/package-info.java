/// The use cases of the Iceberg catalog, on Iceberg's own metadata classes.
@NullMarked
package io.monodon.tables.iceberg;

import org.jspecify.annotations.NullMarked;
