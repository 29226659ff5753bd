/// Removes versions and unused files, erases rows for good, and checks a table for damage.
@NullMarked
package io.monodon.lance.dataset.cleanup;

import org.jspecify.annotations.NullMarked;
