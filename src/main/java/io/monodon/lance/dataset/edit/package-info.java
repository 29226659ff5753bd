/// Changes to a table's rows, columns and metadata, with one class for each operation.
@NullMarked
package io.monodon.lance.dataset.edit;

import org.jspecify.annotations.NullMarked;
