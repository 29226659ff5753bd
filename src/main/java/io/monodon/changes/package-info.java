/// The use cases that rest on the diff of two versions: consumers of a table's feed, and merges of its branches.
@NullMarked
package io.monodon.changes;

import org.jspecify.annotations.NullMarked;
