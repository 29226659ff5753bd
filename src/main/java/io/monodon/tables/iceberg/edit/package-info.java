/// Changes to the rows of Iceberg tables that the server makes itself.
@NullMarked
package io.monodon.tables.iceberg.edit;

import org.jspecify.annotations.NullMarked;
