// Code for people to copy. A name goes into it only through the quoting of that language.
import { idOf } from "../api/names";

const server = location.origin;

/** A string or a list of them in Python or JavaScript. */
const literal = (value: string | string[]) => JSON.stringify(value);

const shell = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

const sqlName = (parts: string[], quote: string) =>
  parts.map((part) => quote + part.replaceAll(quote, quote + quote) + quote).join(".");

const nodeConnection = (database: string) => `import * as lancedb from "@lancedb/lancedb";

const db = await lancedb.connect(${literal(`db://${database}`)}, {
  hostOverride: ${literal(server)},
  apiKey: process.env.MONODON_KEY,
});`;

export function firstTable([database = "demo", ...below]: string[]): string {
  return `${nodeConnection(database)}
await db.createTable("pets", [{ name: "cat", vector: [0.9, 0.1] }]${below.length ? `, ${literal(below)}` : ""});`;
}

export function curl(id: string, body: object): string {
  return `curl ${shell(`${server}/api/v1/tables/${encodeURIComponent(id)}/search`)} \\
  -H "x-api-key: $MONODON_KEY" \\
  --json ${shell(JSON.stringify(body))}`;
}

export function lanceSnippets(name: string[]): Record<string, string> {
  const catalog = "--conf spark.sql.catalog.lance";
  const anywhere = {
    Spark: `# The jar is in the spark folder of Monodon's archive. It needs Java 25, and so Hadoop 3.4.3 in Spark.
# Put your key in the file spark.key, since Spark sends its settings to every executor.
spark-sql --jars monodon-spark.jar \\
  --conf spark.driver.extraJavaOptions=-XX:-SplitIfBlocks \\
  --conf spark.executor.extraJavaOptions=-XX:-SplitIfBlocks \\
  ${catalog}=io.monodon.spark.LanceCatalog \\
  ${catalog}.uri=${server} \\
  ${catalog}.token_file=spark.key \\
  -e ${shell(`SELECT * FROM lance.${sqlName(name, "`")} LIMIT 10`)}`,
    HTTP: curl(idOf(name), { limit: 10 }),
  };
  const [database, ...below] = name.slice(0, -1);
  // A db:// connection starts at a top-level namespace.
  if (database === undefined) return anywhere;
  const table = literal(name.at(-1) ?? "");
  return {
    Python: `import os
import lancedb

db = lancedb.connect(${literal(`db://${database}`)}, host_override=${literal(server)}, api_key=os.environ["MONODON_KEY"])
table = db.open_table(${table}${below.length ? `, namespace_path=${literal(below)}` : ""})
print(table.search().limit(10).to_arrow())`,
    Node: `${nodeConnection(database)}
const table = await db.openTable(${table}${below.length ? `, ${literal(below)}` : ""});
console.log(await table.query().limit(10).toArray());`,
    ...anywhere,
  };
}

export function icebergSnippets(name: string[]): Record<string, string> {
  const uri = `${server}/iceberg`;
  const catalog = "--conf spark.sql.catalog.monodon";
  return {
    Python: `import os
from pyiceberg.catalog import load_catalog

catalog = load_catalog("monodon", type="rest", uri=${literal(uri)}, token=os.environ["MONODON_KEY"])
print(catalog.load_table(tuple(${literal(name)})).scan(limit=10).to_arrow())`,
    Spark: `spark-sql \\
  --packages org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.12.0,org.apache.iceberg:iceberg-aws-bundle:1.12.0 \\
  ${catalog}=org.apache.iceberg.spark.SparkCatalog \\
  ${catalog}.type=rest \\
  ${catalog}.uri=${uri} \\
  ${catalog}.token="$MONODON_KEY" \\
  ${catalog}.header.X-Iceberg-Access-Delegation=vended-credentials \\
  ${catalog}.cache-enabled=false \\
  ${catalog}.rest-catalog-purge=true \\
  -e ${shell(`SELECT * FROM monodon.${sqlName(name, "`")} LIMIT 10`)}`,
    Trino: `# etc/catalog/monodon.properties
connector.name=iceberg
iceberg.catalog.type=rest
iceberg.rest-catalog.uri=${uri}
iceberg.rest-catalog.security=OAUTH2
iceberg.rest-catalog.oauth2.token=\${ENV:MONODON_KEY}
iceberg.rest-catalog.vended-credentials-enabled=true
iceberg.rest-catalog.nested-namespace-enabled=true
fs.native-s3.enabled=true`,
    "Trino query": `SELECT * FROM monodon.${sqlName([name.slice(0, -1).join("."), ...name.slice(-1)], '"')} LIMIT 10;`,
  };
}
