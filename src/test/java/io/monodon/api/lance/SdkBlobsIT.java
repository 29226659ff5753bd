package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Server;
import org.junit.jupiter.api.Test;

class SdkBlobsIT {
    @Test
    void blobsOfEverySizeAreFetchedWholeAndByRange() {
        JsonNode sizes = new Remote(Server.shared()).run("""
                const bytes = (size) => Buffer.from(new Uint8Array(size).map((_, n) => n * 31 + (n >> 9)));
                const blobs = [bytes(10), null, bytes(0), bytes(100_000), bytes(5 << 20)];
                const schema = new arrow.Schema([new arrow.Field("id", new arrow.Int32()), lancedb.blob("media")]);
                const data = blobs.map((media, id) => ({ id, media }));
                await db.createTable("t", data.slice(0, 2), { schema });
                const table = await (await connect()).openTable("t");
                await table.add(data.slice(2));
                assert.deepEqual(await table.blobColumns(), ["media"]);

                const rowIds = (await rows(table.query().select(["id"]).withRowId())).map((row) => row._rowid);
                assert.deepEqual(await table.fetchBlobs("media", rowIds), blobs);
                assert.deepEqual(await (await native.openTable("t", [args.name])).fetchBlobs("media", rowIds), blobs);
                const files = await table.fetchBlobFiles("media", rowIds);
                assert.deepEqual(await files[4].readRange(4_000_000n, 4_000_100n), blobs[4].subarray(4_000_000, 4_000_100));
                assert.deepEqual(await files[4].read(), blobs[4]);
                await assert.rejects(table.fetchBlobs("media", [99n]), /no row with the id 99/);
                return files.map((file) => file?.size() ?? null);""");
        assertThat(sizes).hasToString("[10,null,0,100000,5242880]");
    }
}
