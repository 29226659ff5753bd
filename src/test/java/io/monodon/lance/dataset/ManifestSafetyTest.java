package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.proto.TableProto.StoredManifest;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.ManifestFile;
import io.monodon.lance.table.ManifestNaming;
import io.monodon.lance.table.Snapshot;
import io.monodon.storage.ObjectStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Races;
import io.monodon.testing.RandomData;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Manifests from newer writers, and damaged ones.
class ManifestSafetyTest extends TableFixture {
    private static final UnknownFieldSet FUTURE = UnknownFieldSet.newBuilder()
            .addField(99, UnknownFieldSet.Field.newBuilder().addVarint(7).build())
            .build();

    /// Commits the table's only version again with an edit, as another writer might have made it.
    private void commitEdited(Consumer<StoredManifest.Builder> edit) {
        Dataset dataset = create(0, 3, true);
        StoredManifest.Builder manifest =
                dataset.latest().manifest().stored().toBuilder().setVersion(2);
        edit.accept(manifest);
        dataset.files()
                .store()
                .put(ManifestNaming.V2.path(2), new ManifestFile(manifest.build(), List.of(), null).encode());
    }

    @Test
    void anUnknownReaderFlagIsRefused() {
        commitEdited(manifest -> manifest.setReaderFlags(2 | 64 | (1L << 40)));
        assertThatThrownBy(() -> open().latest())
                .hasMessageContaining("cannot read: data overlay files (flag bit 6), an unknown feature (flag bit 40)");
    }

    @Test
    void anUnknownWriterFlagMakesTheTableReadOnly() {
        commitEdited(manifest -> manifest.setWriterFlags(2 | (1L << 40)));
        Dataset dataset = open();
        assertThat(ids(dataset.latest())).isEqualTo(Ids.range(0, 3));
        assertThatThrownBy(() -> append(dataset, 3, 4)).hasMessageContaining("read-only");
        assertThatThrownBy(() -> dataset.restore(1, Cancellation.withoutDeadline()))
                .hasMessageContaining("read-only");
        assertThat(dataset.files().store().list("data")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.1", "2.3"})
    void otherFileVersionsAreRefused(String version) {
        commitEdited(manifest -> manifest.getDataFormatBuilder().setVersion(version));
        assertThatThrownBy(() -> open().latest()).hasMessageContaining(version);
        assertThat(Races.outcome(() -> open().latest())).isEqualTo("UNSUPPORTED");
    }

    @Test
    void unknownFieldsSurviveOurCommits() {
        commitEdited(manifest -> {
            manifest.setUnknownFields(FUTURE);
            manifest.getFieldsBuilder(0).setUnknownFields(FUTURE);
            manifest.getFragmentsBuilder(0)
                    .setUnknownFields(FUTURE)
                    .getFilesBuilder(0)
                    .setUnknownFields(FUTURE);
        });
        append(open(), 3, 4);
        StoredManifest after = open().latest().manifest().stored();
        assertThat(List.of(
                        after,
                        after.getFields(0),
                        after.getFragments(0),
                        after.getFragments(0).getFiles(0)))
                .extracting(Message::getUnknownFields)
                .containsOnly(FUTURE);
    }

    @Test
    void aPathOutOfTheTableIsNotFollowed() {
        commitEdited(manifest ->
                manifest.getFragmentsBuilder(0).getFilesBuilder(0).setPath("../../other.lance/data/x.lance"));
        assertThatThrownBy(() -> ids(open().latest())).hasMessageContaining("not a plain relative path");
    }

    @Test
    void aDamagedManifestOrDeletionFileGivesAnErrorAndNoCrash() {
        Dataset dataset = create(0, 5000, true);
        upstream("await table.delete('id = 7');");
        append(dataset, 5000, 5010);
        ObjectStore store = dataset.files().store();
        var random = new Random(3);
        int refused = 0;
        for (String path : List.of(
                ManifestNaming.V2.path(3), store.list("_deletions").getFirst().path())) {
            byte[] whole = store.read(path);
            for (int round = 0; round < 150; round++) {
                byte[] damaged = Arrays.copyOf(whole, round % 5 == 0 ? random.nextInt(whole.length) : whole.length);
                if (round % 5 != 0) {
                    damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
                }
                store.put(path, damaged);
                try (var engine = new Engine(1 << 20)) {
                    Snapshot snapshot = engine.open(store).latest();
                    RandomData.rows(Queries.run(
                            snapshot, Query.builder().withRowId(true).build(), memory.execution()));
                } catch (MonodonException e) {
                    assertThat(e.code()).as(e.getMessage()).isNotEqualTo(ErrorCode.INTERNAL);
                    refused++;
                }
            }
            store.put(path, Arrays.copyOf(whole, whole.length / 2));
            assertThatThrownBy(() -> ids(open().latest())).hasMessageContaining(path);
            store.put(path, whole);
        }
        assertThat(refused).isGreaterThan(60);
    }
}
