package io.monodon.tables.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.StorageProvider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/// The answer to loading a table or view, ready to send.
///
/// @param etag null when the metadata is in no file, as for a staged table
public record LoadReply(byte[] json, @Nullable String etag) {
    /// `variant` tells apart replies that show the same file differently. The store is where the table lies.
    static LoadReply of(@Nullable String metadataLocation, byte[] metadata, ObjectStore store, String variant) {
        byte[] start = IcebergJson.generate(json -> {
            json.writeStartObject();
            if (metadataLocation != null) {
                json.writeStringField("metadata-location", metadataLocation);
            }
            json.writeObjectField("config", store.provider().describe(StorageProvider.Client.ICEBERG));
            json.writeFieldName("metadata");
            json.writeRawValue("");
        });
        // The metadata goes before the closing brace, as the bytes that it already is.
        byte[] json = ByteBuffer.allocate(start.length + metadata.length)
                .put(start, 0, start.length - 1)
                .put(metadata)
                .put((byte) '}')
                .array();
        String etag = metadataLocation == null
                ? null
                : '"'
                        + UUID.nameUUIDFromBytes((variant + " " + metadataLocation).getBytes(UTF_8))
                                .toString()
                        + '"';
        return new LoadReply(json, etag);
    }

    /// The parts of a reply's JSON that storage access needs.
    ///
    /// @param settingsStart the offset of the brace that opens `config`
    /// @param settingsEnd the offset of the brace that closes `config`
    /// @param location the table's
    record Outline(byte[] json, int settingsStart, int settingsEnd, String location) {
        boolean hasProperty(String key) {
            return IcebergJson.read(json, JsonNode.class)
                    .at("/metadata/properties")
                    .has(key);
        }

        byte[] withoutSettings() {
            var out = new ByteArrayOutputStream();
            out.write(json, 0, settingsStart + 1);
            out.write(json, settingsEnd, json.length - settingsEnd);
            return out.toByteArray();
        }

        byte[] with(Map<String, String> settings, List<StorageAccess.Credential> credentials) {
            byte[] more = IcebergJson.bytes(settings);
            var out = new ByteArrayOutputStream();
            out.write(json, 0, settingsEnd);
            out.write(',');
            out.write(more, 1, more.length - 1);
            if (!credentials.isEmpty()) {
                out.writeBytes(",\"storage-credentials\":".getBytes(UTF_8));
                out.writeBytes(IcebergJson.bytes(credentials));
            }
            out.write(json, settingsEnd + 1, json.length - settingsEnd - 1);
            return out.toByteArray();
        }
    }

    /// Reads no further than the location, which comes early in metadata of any size.
    static Outline outline(byte[] json) {
        try (JsonParser parser = JsonUtil.factory().createParser(json)) {
            int settingsStart = 0;
            int settingsEnd = 0;
            while (parser.nextToken() != JsonToken.VALUE_STRING || !"location".equals(parser.currentName())) {
                if (parser.currentToken() == JsonToken.START_OBJECT && settingsEnd == 0) {
                    settingsStart =
                            Math.toIntExact(parser.currentTokenLocation().getByteOffset());
                }
                if (parser.currentToken() == JsonToken.END_OBJECT && settingsEnd == 0) {
                    settingsEnd = Math.toIntExact(parser.currentTokenLocation().getByteOffset());
                }
            }
            return new Outline(json, settingsStart, settingsEnd, parser.getText());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
