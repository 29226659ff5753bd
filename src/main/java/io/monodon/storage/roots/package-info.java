/// The operator's storage roots, and the one place that picks a provider for a location.
@NullMarked
package io.monodon.storage.roots;

import org.jspecify.annotations.NullMarked;
