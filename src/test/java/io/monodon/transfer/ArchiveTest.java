package io.monodon.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
    private static final int RECORD = 512;

    @ParameterizedTest
    @ValueSource(ints = {RECORD, 20 * RECORD})
    void readsAnArchiveHoweverItIsPadded(int block) throws IOException {
        assertThat(names(tar(block))).containsExactly("a", "b");
    }

    @Test
    void refusesOneThatIsCutBeforeItsEnd() throws IOException {
        byte[] whole = tar(RECORD);
        for (int length = 0; length <= whole.length - 2 * RECORD; length += RECORD / 4) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> names(cut)).as("%d bytes", length).isInstanceOf(IOException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {RECORD, 20 * RECORD})
    void refusesTwoThatAreJoined(int block) throws IOException {
        byte[] joined = ArrayUtils.addAll(tar(block), tar(block));

        assertThatThrownBy(() -> names(joined)).hasMessage("more follows the end of the archive");
    }

    private static byte[] tar(int block) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(bytes, block)) {
            for (String name : List.of("a", "b")) {
                var entry = new TarArchiveEntry(name);
                entry.setSize(2 * RECORD);
                tar.putArchiveEntry(entry);
                tar.write(new byte[2 * RECORD]);
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private static List<String> names(byte[] tar) throws IOException {
        var archive = new Archive(new ByteArrayInputStream(tar), null);
        var names = new ArrayList<String>();
        for (String name = archive.next(); name != null; name = archive.next()) {
            assertThat(archive.content().readAllBytes()).hasSize(2 * RECORD);
            names.add(name);
        }
        return names;
    }
}
