/// Lance's vector indexes. `index.idx` holds the centroids and any graphs, and `auxiliary.idx` the rows' ids and
/// codes, partition after partition. An index only proposes candidates; the caller measures them exactly.
@NullMarked
package io.monodon.lance.index.vector;

import org.jspecify.annotations.NullMarked;
