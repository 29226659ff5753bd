package io.monodon.lance.index;

/// The kinds of index, by the names that clients use.
public enum IndexKind {
    BTREE,
    BITMAP,
    LABEL_LIST,
    NGRAM,
    ZONEMAP,
    BLOOMFILTER,
    FTS,
    IVF_FLAT,
    IVF_SQ,
    IVF_PQ,
    IVF_RQ,
    IVF_HNSW_FLAT,
    IVF_HNSW_SQ,
    IVF_HNSW_PQ;

    public boolean isVector() {
        return name().startsWith("IVF_");
    }
}
