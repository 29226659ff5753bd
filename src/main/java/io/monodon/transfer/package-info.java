/// Imports files into Lance tables, and exports tables as files.
@NullMarked
package io.monodon.transfer;

import org.jspecify.annotations.NullMarked;
