/// The one way to read a table's rows for a caller, in either format.
@NullMarked
package io.monodon.tables.read;

import org.jspecify.annotations.NullMarked;
