/// The handlers of the jobs that keep tables in shape.
@NullMarked
package io.monodon.maintenance;

import org.jspecify.annotations.NullMarked;
