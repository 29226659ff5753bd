// Starts Monodon and Iceberg's reference server, on one PostgreSQL and the same storage.
import { readFileSync } from "node:fs";
import { withFolder } from "./compare.mjs";
import { startJava } from "./java.mjs";
import { asService, startServer } from "./server.mjs";
import { KEYS, startS3 } from "./storage.mjs";

export async function local(folder) {
  const reference = { warehouse: `${folder}/reference`, "io-impl": "org.apache.iceberg.TestTables$LocalFileIO" };
  return { monodon: {}, reference };
}

export async function s3(folder, keep) {
  const { url } = keep(await startS3(`${folder}/s3`));
  return {
    monodon: {
      MONODON_STORAGE_DEFAULT_LOCATION: "s3://tables/monodon",
      MONODON_STORAGE_DEFAULT_ENDPOINT: url,
      MONODON_STORAGE_DEFAULT_ACCESS_KEY_ID: KEYS.AWS_ACCESS_KEY_ID,
      MONODON_STORAGE_DEFAULT_SECRET_ACCESS_KEY: KEYS.AWS_SECRET_ACCESS_KEY,
    },
    reference: {
      warehouse: "s3://tables/reference",
      "io-impl": "org.apache.iceberg.aws.s3.S3FileIO",
      "s3.endpoint": url,
      "s3.path-style-access": true,
    },
  };
}

function startReference(dataDir, storage) {
  const port = readFileSync(`${dataDir}/postgres/cluster/postmaster.pid`, "utf8").split("\n")[3];
  const properties = {
    uri: `jdbc:postgresql://127.0.0.1:${port}/postgres?sslmode=disable`,
    "jdbc.user": "monodon",
    "jdbc.password": readFileSync(`${dataDir}/postgres/password`, "utf8").trim(),
    clients: 16,
    ...storage,
  };
  return startIceberg("IcebergReference", properties);
}

export function startIceberg(program, properties) {
  const words = Object.entries(properties).map((property) => property.join("="));
  return startJava(program, words, { ...KEYS, AWS_REQUEST_CHECKSUM_CALCULATION: "when_required" });
}

/** Gives `run` the two servers, the reference's storage properties, and what `withFolder` gives. */
export function withCatalogs(storage, run) {
  return withFolder(async (folder, keep) => {
    const settings = await storage(folder, keep);
    const server = keep(await startServer(`${folder}/server`, settings.monodon));
    const port = await keep(startReference(server.dataDir, settings.reference)).read();
    const reference = { url: `http://127.0.0.1:${port}`, key: "none" };
    const sides = [{ ...(await asService(server, "CREATE")), url: `${server.url}/iceberg` }, reference];
    await run(sides, settings.reference, folder, keep);
  });
}
