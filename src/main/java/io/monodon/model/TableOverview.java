package io.monodon.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One version of a table, in terms that fit both formats. Versions are text, since Iceberg's pass 2^53.
///
/// @param version null before the first commit
/// @param rows null when an Iceberg writer did not record it; Iceberg's count includes rows that delete files remove
/// @param fragments how many Lance fragments or Iceberg data files there are
public record TableOverview(
        String formatVersion,
        @Nullable String version,
        @Nullable Instant committed,
        @Nullable Long rows,
        @Nullable Long bytes,
        @Nullable Long fragments,
        List<Column> columns,
        List<String> partitioning,
        Map<String, String> properties,
        List<Ref> tags,
        List<Ref> branches,
        List<Index> indexes) {
    /// Without anything that counts or measures rows, for a caller who sees only some.
    public TableOverview withoutFigures() {
        return new TableOverview(
                formatVersion,
                version,
                committed,
                null,
                null,
                null,
                columns,
                List.of(),
                properties,
                tags,
                branches,
                indexes.stream()
                        .map(index -> new Index(
                                index.name, index.column, index.kind, null, null, null, null, index.metric, null, null))
                        .toList());
    }

    /// @param blob whether a search gives a descriptor in place of the bytes
    public record Column(
            String name,
            String type,
            boolean nullable,
            boolean blob,
            @Nullable String comment,
            Map<String, String> metadata,
            List<Column> children) {}

    /// A tag, or where a Lance branch began, or the head of an Iceberg branch.
    ///
    /// @param branch the Lance branch that has the version; null for main
    public record Ref(String name, String version, @Nullable String branch) {}

    public record Index(
            String name,
            String column,
            String kind,
            @Nullable Long indexedRows,
            @Nullable Long unindexedRows,
            @Nullable Integer segments,
            @Nullable Long bytes,
            @Nullable String metric,
            @Nullable Double recall,
            @Nullable Integer recallQueries) {}

    public record Version(
            String version,
            Instant committed,
            @Nullable String operation,
            @Nullable Long rows,
            @Nullable Long fragments) {
        public Version withoutFigures() {
            return new Version(version, committed, operation, null, null);
        }
    }

    /// @param deletedRows null for Iceberg, whose delete files do not say
    public record Fragment(String name, long rows, @Nullable Long deletedRows, long bytes) {}
}
