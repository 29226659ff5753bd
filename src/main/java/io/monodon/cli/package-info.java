/// The `monodon` command.
@NullMarked
package io.monodon.cli;

import org.jspecify.annotations.NullMarked;
