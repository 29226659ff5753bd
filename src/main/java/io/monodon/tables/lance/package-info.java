/// The use cases of Lance tables: the engine joined to the catalog's names, permits and commits.
@NullMarked
package io.monodon.tables.lance;

import org.jspecify.annotations.NullMarked;
