/// Lance tables: manifests, fragments, transactions with their conflict rules, tags and branches.
@NullMarked
package io.monodon.lance.table;

import org.jspecify.annotations.NullMarked;
