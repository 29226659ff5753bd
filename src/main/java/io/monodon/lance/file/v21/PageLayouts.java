package io.monodon.lance.file.v21;

import io.monodon.lance.encoding.Malformed;
import io.monodon.lance.file.page.Layers;
import io.monodon.lance.file.page.Page;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.PageProto.PageLayout;

/// Makes the reader of each layout of a page.
public final class PageLayouts {
    private PageLayouts() {}

    public static Page open(PageSource source, PageLayout layout) {
        return switch (layout.getKindCase()) {
            case MINI_BLOCK -> new MiniBlockPage(source, layout.getMiniBlock());
            case FULL_ZIP -> new FullZipPage(source, layout.getFullZip());
            case CONSTANT -> new ConstantPage(source, layout.getConstant());
            case BLOB ->
                new BlobPage(
                        open(source, layout.getBlob().getPairs()),
                        new Layers(layout.getBlob().getLayersList()));
            default -> throw new Malformed("a page has a layout that its file version does not have");
        };
    }
}
