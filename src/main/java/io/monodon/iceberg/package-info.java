/// Reads the files of an Iceberg table, and maps its types to Arrow's and back. It knows nothing of the catalog.
@NullMarked
package io.monodon.iceberg;

import org.jspecify.annotations.NullMarked;
