/// The queue of background work, without its handlers.
@NullMarked
package io.monodon.jobs;

import org.jspecify.annotations.NullMarked;
