package io.monodon.lance.file.blob;

import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import java.util.List;
import java.util.Optional;

/// Turns descriptors into the blobs themselves. An external blob stays a reference.
public final class BlobRead {
    private static final Blob.Resolver NO_EXTERNAL = (_, uri) -> {
        throw new IllegalStateException("The external blob " + uri + " was to stay a reference");
    };

    private BlobRead() {}

    public static void load(BlobFiles files, StructValues stored, LanceField field, Values target) {
        List<Optional<BlobDescriptor>> blobs = BlobDescriptor.all(stored);
        List<Optional<BlobBatch.Place>> places = blobs.stream()
                .map(row -> held(row).map(blob -> new BlobBatch.Place(files, blob)))
                .toList();
        blobs.forEach(blob -> target.validity().append(blob.isPresent()));
        if (target instanceof VariableValues data) {
            BlobBatch.read(places, NO_EXTERNAL, 1, data);
            return;
        }
        for (int i = 0; i < field.children().size(); i++) {
            Values child = target.children().get(i);
            switch (field.children().get(i).name()) {
                case Blobs.DATA -> {
                    places.forEach(place -> child.validity().append(place.isPresent()));
                    BlobBatch.read(places, NO_EXTERNAL, 1, child.as(VariableValues.class));
                }
                case "uri" -> blobs.forEach(blob -> addReference(blob, child));
                default -> child.appendNulls(blobs.size());
            }
        }
    }

    private static Optional<BlobDescriptor> held(Optional<BlobDescriptor> blob) {
        return blob.filter(present -> present.kind() != BlobDescriptor.Kind.EXTERNAL);
    }

    private static void addReference(Optional<BlobDescriptor> blob, Values uris) {
        if (blob.isPresent() && held(blob).isEmpty()) {
            BlobDescriptor.appendText(uris, blob.get().carried());
            uris.fillValidity();
        } else {
            uris.appendNulls(1);
        }
    }
}
