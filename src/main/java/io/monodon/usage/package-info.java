/// What tables and namespaces take in storage, and what keeps it there.
@NullMarked
package io.monodon.usage;

import org.jspecify.annotations.NullMarked;
