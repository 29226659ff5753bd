package io.monodon.derive.source;

import io.monodon.arrow.Batch;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.query.Hits;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.RowSource;
import io.monodon.lance.query.SystemColumns;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.arrow.vector.types.pojo.Schema;
import org.roaringbitmap.RoaringBitmap;

/// A Lance version, whose parts are its fragments.
public record LanceVersion(Snapshot snapshot) implements StoredVersion {
    private record FragmentPart(long id, long deletions, long fragmentId, boolean whole) implements Part {
        @Override
        public String label() {
            return "";
        }
    }

    @Override
    public long version() {
        return snapshot.version();
    }

    @Override
    public Schema schema() {
        return snapshot.schema().toArrow();
    }

    @Override
    public void checkReadable(List<String> columns) {
        columns.forEach(snapshot::field);
    }

    @Override
    public List<Part> parts(List<String> columns) {
        List<LanceField> fields = columns.stream().map(snapshot::field).toList();
        return snapshot.fragments().stream()
                .<Part>map(fragment -> new FragmentPart(
                        Fingerprints.ofColumns(fragment, fields),
                        Fingerprints.ofBytes(
                                fragment.stored().getDeletions().toByteString().asReadOnlyByteBuffer()),
                        fragment.id(),
                        false))
                .toList();
    }

    @Override
    public RoaringBitmap live(Part part, Execution execution) {
        // These are runs, which cost what is deleted. Flipping the deletions would give a bit for each row.
        RoaringBitmap rows = RoaringBitmap.bitmapOfRange(0, fragment(part).physicalRows());
        return ((FragmentPart) part).whole ? rows : RoaringBitmap.andNot(rows, snapshot.deletions(fragment(part)));
    }

    @Override
    public Part undeleted(Part part) {
        return new FragmentPart(part.id(), 0, part.fragmentId(), true);
    }

    @Override
    public Object contentOf(Part part) {
        return List.of(
                snapshot.manifest().stored().getFieldsList(),
                fragment(part).stored().getFilesList());
    }

    @Override
    public RoaringBitmap matching(Part part, String filter, Execution execution) {
        var found = new RoaringBitmap();
        Snapshot alone = snapshot.only(
                fragment(part).stored().toBuilder().clearDeletions().build());
        try (RowSource rows = Queries.where(alone, filter, execution)) {
            for (Hits hits = rows.next(); hits != null; hits = rows.next()) {
                Arrays.stream(hits.addresses()).mapToInt(RowAddress::offset).forEach(found::add);
            }
        }
        return found;
    }

    @Override
    public Set<String> columnsOf(String filter) {
        return Set.copyOf(
                new Formula(Sql.filter(filter, SystemColumns.with(snapshot.describingBlobs())), null).inputs());
    }

    @Override
    public void read(
            Part part,
            List<String> columns,
            RoaringBitmap rows,
            Execution execution,
            BiPredicate<int[], Batch> action) {
        try (FragmentReader reader = snapshot.open(fragment(part))) {
            new FragmentRows(reader, columns.stream().map(snapshot::field).toList()).forEach(rows, execution, action);
        }
    }

    public TableFragment fragment(Part part) {
        return snapshot.fragment(part.fragmentId());
    }
}
