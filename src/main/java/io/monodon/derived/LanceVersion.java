package io.monodon.derived;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.LanceField;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.List;
import java.util.function.BiPredicate;
import org.apache.arrow.vector.types.pojo.Schema;
import org.roaringbitmap.RoaringBitmap;

/// A Lance version, whose parts are its fragments.
public record LanceVersion(Snapshot snapshot) implements SourceVersion {
    private record FragmentPart(long id, long deletions, long fragmentId) implements Part {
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
        columns.forEach(this::field);
    }

    @Override
    public List<Part> parts(List<String> columns) {
        List<LanceField> fields = columns.stream().map(this::field).toList();
        return snapshot.fragments().stream()
                .<Part>map(fragment -> new FragmentPart(
                        Fingerprints.ofColumns(fragment, fields),
                        Fingerprints.ofBytes(
                                fragment.stored().getDeletions().toByteString().asReadOnlyByteBuffer()),
                        fragment.id()))
                .toList();
    }

    @Override
    public RoaringBitmap live(Part part, Execution execution) {
        return FragmentRows.live(snapshot, fragment(part));
    }

    @Override
    public void read(
            Part part,
            List<String> columns,
            RoaringBitmap rows,
            BiPredicate<int[], Batch> action,
            Execution execution) {
        try (FragmentReader reader = snapshot.open(fragment(part))) {
            new FragmentRows(reader, columns.stream().map(this::field).toList()).forEach(rows, action, execution);
        }
    }

    private TableFragment fragment(Part part) {
        return requireNonNull(snapshot.manifest().findFragment(part.fragmentId()));
    }

    LanceField field(String name) {
        return snapshot.schema()
                .find(name)
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error("The table has no column '" + name + "'"));
    }
}
