/// Wiring: settings, start-up, and the checks that every request passes first.
@NullMarked
package io.monodon.app;

import org.jspecify.annotations.NullMarked;
