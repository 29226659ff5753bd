/// The server's use cases of computed columns, views and exports: their definitions, jobs and lineage.
@NullMarked
package io.monodon.derived;

import org.jspecify.annotations.NullMarked;
