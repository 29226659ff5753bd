/// Chooses fragments to write anew, and rewrites them without changing a row or its id.
@NullMarked
package io.monodon.lance.dataset.compaction;

import org.jspecify.annotations.NullMarked;
