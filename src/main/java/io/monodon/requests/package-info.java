/// What a request passes whichever port it came to: authentication, memory, cleanup's ticket, audit and metrics.
@NullMarked
package io.monodon.requests;

import org.jspecify.annotations.NullMarked;
