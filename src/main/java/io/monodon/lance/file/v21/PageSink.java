package io.monodon.lance.file.v21;

import io.monodon.lance.proto.PageProto.PageLayout;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// Takes an encoded page of version 2.1 or 2.2. The buffers are only lent.
interface PageSink {
    void accept(PageLayout layout, int rowCount, List<MemorySegment> buffers);
}
