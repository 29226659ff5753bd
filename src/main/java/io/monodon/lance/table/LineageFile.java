package io.monodon.lance.table;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.arrow.RowRanges;
import io.monodon.base.ErrorCode;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.ExactRuns;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.rowids.Runs;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What a fragment's first data file holds beyond its columns, if its [RowVersions] are marked. Lance passes over it.
///
/// | Where | What |
/// |---|---|
/// | Global buffers 1 and 2 | `ExactRuns` of the versions that made and that last changed the rows |
/// | The file's metadata | Its own name, the least version that made a row, and the number of blank rows |
final class LineageFile {
    private static final String NAME = "monodon:lineage-of";
    private static final String OLDEST = "monodon:oldest-version";
    private static final String BLANK_ROWS = "monodon:blank-rows";

    /// In the order of their buffers.
    enum Event {
        CREATED,
        UPDATED
    }

    private LineageFile() {}

    static void write(DataFileWriter file, Runs createdAt, Runs updatedAt, long blankRows) {
        for (Runs versions : List.of(createdAt, updatedAt)) {
            ExactRuns.Builder exact = ExactRuns.newBuilder();
            for (int run = 0; run < versions.runCount(); run++) {
                exact.addLengths(versions.length(run))
                        .addSteps(versions.first(run) - (run == 0 ? 0 : versions.first(run - 1)));
            }
            file.addGlobalBuffer(exact.build().toByteArray());
        }
        file.putMetadata(Map.of(NAME, file.name(), OLDEST, "" + createdAt.least(), BLANK_ROWS, "" + blankRows));
    }

    /// Whether a fragment may need one of its files for this, whatever becomes of the columns there.
    static boolean is(DataFile file, Fragment fragment) {
        return file.equals(fragment.getFiles(0))
                && Stream.of(fragment.getCreatedAt(), fragment.getUpdatedAt())
                        .anyMatch(bytes -> RowVersions.parse(bytes, 0).marked());
    }

    static long oldestVersion(Snapshot snapshot, TableFragment fragment) {
        return number(snapshot, fragment, OLDEST).orElseGet(fragment.created().runs()::least);
    }

    static long blankRows(Snapshot snapshot, TableFragment fragment) {
        return number(snapshot, fragment, BLANK_ROWS).orElse(0L);
    }

    private static Optional<Long> number(Snapshot snapshot, TableFragment fragment, String key) {
        return read(
                        snapshot,
                        fragment,
                        fragment.created(),
                        file -> file.schema().metadata().get(key))
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::valueOf);
    }

    /// Each row's exact version.
    static Runs versions(Snapshot snapshot, TableFragment fragment, Event event) {
        RowVersions stored = event == Event.CREATED ? fragment.created() : fragment.updated();
        if (!stored.marked()) {
            return stored.runs();
        }
        record Key(String table, DataFile file, Event event, ByteString stored) {}
        Fragment described = fragment.stored();
        var key = new Key(
                snapshot.files().store().location(),
                described.getFiles(0),
                event,
                event == Event.CREATED ? described.getCreatedAt() : described.getUpdatedAt());
        Supplier<Runs> load = () -> read(snapshot, fragment, stored, file -> refine(stored.runs(), exact(file, event)))
                .orElse(stored.runs());
        return snapshot.files().cache().decoded(key, Runs.class, load, Runs::retainedBytes);
    }

    private static <T> Optional<T> read(
            Snapshot snapshot, TableFragment fragment, RowVersions stored, Function<FileReader, @Nullable T> part) {
        if (!stored.marked() || fragment.stored().getFilesCount() == 0) {
            return Optional.empty();
        }
        DataFile file = fragment.stored().getFiles(0);
        try (FileReader reader =
                snapshot.files().cache().reader(snapshot.folderOf(file), file.getPath(), file.getSize())) {
            // Another writer may have copied the metadata to a file of other rows.
            return file.getPath().equals(reader.schema().metadata().get(NAME))
                    ? Optional.ofNullable(part.apply(reader))
                    : Optional.empty();
        }
    }

    private static Runs exact(FileReader file, Event event) {
        try {
            ExactRuns stored =
                    ExactRuns.parseFrom(file.globalBuffer(1 + event.ordinal()).toArray(ValueLayout.JAVA_BYTE));
            Runs.Builder versions = Runs.ofVersions();
            long version = 0;
            for (int run = 0; run < stored.getLengthsCount(); run++) {
                version += stored.getSteps(run);
                versions.add(version, stored.getLengths(run));
            }
            return versions.build();
        } catch (InvalidProtocolBufferException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | ArithmeticException e) {
            throw ErrorCode.DAMAGED_FILE.error(
                    "The row versions in file " + file.schema().metadata().get(NAME) + " are damaged", e);
        }
    }

    /// A version later than any in the file comes from a commit since it was written, and is exact.
    private static Runs refine(Runs bounds, Runs exact) {
        long latest = exact.greatest();
        Runs.Builder versions = Runs.ofVersions();
        for (int run = 0; run < bounds.runCount(); run++) {
            if (bounds.first(run) > latest || bounds.start(run + 1) > exact.rowCount()) {
                versions.add(bounds.first(run), bounds.length(run));
            } else {
                versions.addEach(exact.get(RowRanges.of(bounds.start(run), bounds.start(run + 1))));
            }
        }
        return versions.build();
    }
}
