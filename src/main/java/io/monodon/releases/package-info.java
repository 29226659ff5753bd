/// Releases, and commits across formats.
@NullMarked
package io.monodon.releases;

import org.jspecify.annotations.NullMarked;
