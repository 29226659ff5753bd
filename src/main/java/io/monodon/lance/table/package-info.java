/// One version of a table: its manifest, its fragments and their files, and how a transaction changes them.
@NullMarked
package io.monodon.lance.table;

import org.jspecify.annotations.NullMarked;
