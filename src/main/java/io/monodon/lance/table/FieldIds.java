package io.monodon.lance.table;

import io.monodon.lance.proto.SchemaProto.StoredField;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TableProto.StoredManifestOrBuilder;
import io.monodon.lance.proto.TransactionProto.Overwrite;
import java.util.stream.IntStream;

/// Keeps the promise of a table that never uses a field id again.
final class FieldIds {
    private FieldIds() {}

    /// The highest id that a version uses or that must not be used again, or -1. A dropped column's id stays in its
    /// files.
    static int highest(StoredManifestOrBuilder manifest) {
        IntStream inFiles = manifest.getFragmentsList().stream()
                .flatMap(fragment -> fragment.getFilesList().stream())
                .flatMapToInt(data -> data.getFieldIdsList().stream().mapToInt(id -> id));
        return IntStream.concat(manifest.getFieldsList().stream().mapToInt(StoredField::getId), inFiles)
                .reduce(manifest.hasMaxFieldId() ? manifest.getMaxFieldId() : -1, Math::max);
    }

    /// An overwrite whose fields all have ids above `highest`. Its files stay as they are, since the manifest says
    /// which of their columns is which field.
    static Overwrite above(int highest, Overwrite overwrite) {
        int shift = overwrite.getFieldsList().stream()
                .mapToInt(field -> highest + 1 - field.getId())
                .reduce(0, Math::max);
        Overwrite.Builder shifted = overwrite.toBuilder();
        for (StoredField.Builder field : shifted.getFieldsBuilderList()) {
            field.setId(shifted(field.getId(), shift)).setParentId(shifted(field.getParentId(), shift));
        }
        for (Fragment.Builder fragment : shifted.getFragmentsBuilderList()) {
            for (DataFile.Builder file : fragment.getFilesBuilderList()) {
                for (int i = 0; i < file.getFieldIdsCount(); i++) {
                    file.setFieldIds(i, shifted(file.getFieldIds(i), shift));
                }
            }
        }
        return shifted.build();
    }

    /// Negative ids name no field.
    private static int shifted(int id, int shift) {
        return id < 0 ? id : Math.addExact(id, shift);
    }
}
