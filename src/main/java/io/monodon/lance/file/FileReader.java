package io.monodon.lance.file;

import static io.monodon.lance.encoding.Malformed.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.ErrorCode;
import io.monodon.base.Shared;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.Malformed;
import io.monodon.lance.file.blob.BlobDescriptor;
import io.monodon.lance.file.blob.BlobFiles;
import io.monodon.lance.file.page.ColumnFields;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.file.page.Footer;
import io.monodon.lance.proto.ContainerProto.FileSummary;
import io.monodon.lance.proto.ContainerProto.StoredColumn;
import io.monodon.lance.proto.SchemaProto.StoredSchema;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.storage.ByteRange;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.StoredFile;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// An open Lance file, shared by requests and threads. It decodes the metadata of a column when that is first read,
/// and keeps it.
public final class FileReader extends Shared {
    /// The first read. It holds all the metadata of most files.
    private static final int TAIL_BYTES = 16 << 10;

    private static final int BYTES_PER_FIELD = 512;

    private final StoredFile file;
    private final IntFunction<StoredFile> sideFiles;
    private final MemorySegment tail;
    private final Footer footer;
    private final MemorySegment globalTable;
    private final MemorySegment columnTable;
    private final FileSummary summary;
    private final AtomicReferenceArray<@Nullable Column> columns;
    private final AtomicLong retained = new AtomicLong();
    private volatile @Nullable Fields fields;

    private record Fields(LanceSchema schema, List<LanceField> byColumn, Map<Integer, Integer> columnById) {}

    private FileReader(StoredFile file, IntFunction<StoredFile> sideFiles) throws InvalidProtocolBufferException {
        this.sideFiles = sideFiles;
        this.file = file;
        long tailBytes = Math.min(file.size(), TAIL_BYTES);
        tail = file.read(file.size() - tailBytes, tailBytes);
        footer = Footer.parse(tail);
        require(footer.globalCount() > 0, "it has no schema");
        globalTable = metadata(new ByteRange(footer.globalTable(), (long) footer.globalCount() * Footer.ENTRY_BYTES));
        columnTable = metadata(new ByteRange(footer.columnTable(), (long) footer.columnCount() * Footer.ENTRY_BYTES));
        summary = FileSummary.parseFrom(message(Footer.entry(globalTable, 0)));
        require(summary.getRowCount() >= 0, "its row count is out of range");
        columns = new AtomicReferenceArray<>(footer.columnCount());
        retain((file.isMapped() ? 0 : tailBytes + columnTable.byteSize())
                + (long) BYTES_PER_FIELD * (summary.getSchema().getFieldsCount() + 1));
    }

    /// Opens a data file, whose large blobs lie in side files in the same folder.
    ///
    /// @param size the file's size, or 0 if unknown
    public static FileReader open(ObjectStore folder, String name, long size) {
        return open(folder.open(name, size), id -> folder.open(BlobDescriptor.sidePath(name, id), 0));
    }

    /// The reader owns the file from here on, even if this fails.
    static FileReader open(StoredFile file, IntFunction<StoredFile> sideFiles) {
        try {
            return FileErrors.guardHeader(file.name(), () -> new FileReader(file, sideFiles));
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    public long rowCount() {
        return summary.getRowCount();
    }

    public FileVersion version() {
        return footer.version();
    }

    public LanceSchema schema() {
        return fields().schema();
    }

    /// A reader of the top-level field that has this name in the file's own schema.
    public ColumnReader column(String name) {
        LanceField field = schema().find(name)
                .orElseThrow(() ->
                        ErrorCode.COLUMN_NOT_FOUND.error("File " + file.name() + " has no column '" + name + "'"));
        return column(field);
    }

    /// A reader of a field of the file's own schema, or of some of its children.
    public ColumnReader column(LanceField field) {
        return new ColumnReader(field, id -> {
            Integer index = fields().columnById().get(id);
            return index == null ? null : new FileColumn(this, index);
        });
    }

    /// The number of global buffers. The first holds the schema, so a writer's own are numbered from 1.
    public int globalBufferCount() {
        return footer.globalCount();
    }

    /// A global buffer, valid while the reader is open.
    public MemorySegment globalBuffer(int index) {
        return FileErrors.guard(file.name(), () -> metadata(Footer.entry(globalTable, index)));
    }

    /// About how much heap the metadata decoded so far takes.
    public long retainedBytes() {
        return retained.get();
    }

    StoredFile stored() {
        return file;
    }

    BlobFiles blobs(BlobFiles.Managed managed) {
        return new BlobFiles(this, file, sideFiles, managed);
    }

    void retain(long bytes) {
        retained.addAndGet(bytes);
    }

    Column load(int index) {
        return FileErrors.guard(file.name(), () -> {
            Column column = columns.get(index);
            if (column == null) {
                byte[] stored = message(Footer.entry(columnTable, index));
                column = new Column(new FileColumn(this, index), StoredColumn.parseFrom(stored));
                if (columns.compareAndSet(index, null, column)) {
                    retain(256 + 4L * stored.length);
                }
            }
            return column;
        });
    }

    LanceField fieldOf(int column) {
        return FileErrors.guard(file.name(), () -> fields().byColumn().get(column));
    }

    private Fields fields() {
        Fields known = fields;
        if (known == null) {
            fields = known = FileErrors.guardHeader(file.name(), this::parseFields);
        }
        return known;
    }

    private Fields parseFields() {
        StoredSchema stored = summary.getSchema();
        LanceSchema schema = LanceSchema.fromStored(stored.getFieldsList(), stored.getMetadataMap());
        schema.fields().forEach(field -> ArrowValues.builder(field.toArrow(), null));
        List<LanceField> byColumn = ColumnFields.of(schema, version());
        var columnById = new HashMap<Integer, Integer>();
        for (int column = 0; column < byColumn.size(); column++) {
            columnById.put(byColumn.get(column).id(), column);
        }
        return new Fields(schema, byColumn, columnById);
    }

    private byte[] message(ByteRange range) {
        MemorySegment bytes = metadata(range);
        Malformed.bounded(bytes.byteSize(), 256 << 20, "the size of its metadata");
        return bytes.toArray(JAVA_BYTE);
    }

    private MemorySegment metadata(ByteRange range) {
        file.checkRange(range.position(), range.length());
        long inTail = range.position() - (file.size() - tail.byteSize());
        return inTail >= 0 ? tail.asSlice(inTail, range.length()) : file.read(range.position(), range.length());
    }

    /// See [StoredFile#hasShrunk].
    public boolean hasShrunk() {
        return file.hasShrunk();
    }

    @Override
    protected void release() {
        file.close();
    }
}
