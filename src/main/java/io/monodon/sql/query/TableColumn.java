package io.monodon.sql.query;

import io.monodon.lance.kernel.Metric;
import io.monodon.models.ModelIdentity;
import io.monodon.tables.read.LanceSnapshot;
import io.monodon.tables.read.TableSnapshot;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// A stored column that an expression names.
///
/// @param path in Lance's dialect
record TableColumn(TableUse use, TableSnapshot snapshot, String path, Field field) {
    /// Its table, if that can search it for one vector a row.
    Optional<LanceSnapshot> searchable() {
        return snapshot instanceof LanceSnapshot lance
                        && field.getType() instanceof ArrowType.FixedSizeList
                        && lance.metricOf(path).isPresent()
                ? Optional.of(lance)
                : Optional.empty();
    }

    /// That of a search of it which names none.
    Metric metric() {
        return searchable().flatMap(lance -> lance.metricOf(path)).orElse(Metric.L2);
    }

    Optional<String> model() {
        return Optional.ofNullable(field.getMetadata().get(ModelIdentity.NAME));
    }
}
