package io.monodon.lance.query;

import io.monodon.arrow.Fields;
import io.monodon.lance.table.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The columns that a query can name although no file holds them.
public final class SystemColumns {
    public static final String ROW_ID = "_rowid";
    public static final String ROW_ADDRESS = "_rowaddr";
    public static final String ROW_OFFSET = "_rowoffset";
    static final String CREATED_AT = "_row_created_at_version";
    static final String UPDATED_AT = "_row_last_updated_at_version";
    static final Field DISTANCE =
            Field.nullable("_distance", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
    static final Field SCORE = Fields.named(DISTANCE, "_score");
    static final Field RELEVANCE = Fields.named(DISTANCE, "_relevance_score");
    static final Field QUERY_INDEX = Field.notNullable("query_index", new ArrowType.Int(32, true));

    public static final List<Field> OF_ROWS = Stream.of(ROW_ID, ROW_ADDRESS, ROW_OFFSET, CREATED_AT, UPDATED_AT)
            .map(SystemColumns::field)
            .toList();

    private SystemColumns() {}

    static Field field(String name) {
        return Field.nullable(name, new ArrowType.Int(64, false));
    }

    /// A table's columns and those that every row has.
    public static Schema with(Snapshot snapshot) {
        var fields = new ArrayList<>(snapshot.schema().toArrow().getFields());
        fields.addAll(OF_ROWS);
        return new Schema(fields);
    }

    /// The same and the column that a search adds, which hides a column of that name.
    static Schema with(Snapshot snapshot, @Nullable Field measure) {
        return new Schema(Stream.concat(Stream.ofNullable(measure), with(snapshot).getFields().stream())
                .toList());
    }

    /// The column that a query's search adds, if it has one.
    static @Nullable Field measureOf(Query query) {
        if (query.nearest() == null) {
            return query.text() == null ? null : SCORE;
        }
        return query.text() == null ? DISTANCE : RELEVANCE;
    }
}
