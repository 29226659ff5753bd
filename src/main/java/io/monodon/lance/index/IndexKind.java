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

    /// Whether a new index of this kind is meant to take the place of one of that kind. All vector kinds answer the
    /// same searches.
    public boolean supersedes(IndexKind other) {
        return this == other || (isVector() && other.isVector());
    }
}
