/// The commands that call a running server.
@NullMarked
package io.monodon.cli.client;

import org.jspecify.annotations.NullMarked;
