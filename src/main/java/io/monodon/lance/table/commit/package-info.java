/// Turns transactions into versions, rebasing them past other writers, and keeps tags and branches.
@NullMarked
package io.monodon.lance.table.commit;

import org.jspecify.annotations.NullMarked;
