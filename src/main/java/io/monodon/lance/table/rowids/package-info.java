/// Row addresses, and the runs in which a manifest stores row ids and versions.
@NullMarked
package io.monodon.lance.table.rowids;

import org.jspecify.annotations.NullMarked;
