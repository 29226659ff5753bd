// Lance tables for the console to show, made through the SDK from Fashion-MNIST.
import { crc32, deflateSync } from "node:zlib";
import * as lancedb from "@lancedb/lancedb";
import { Binary, Field, FixedSizeList, Float32, Int32, Schema, Utf8 } from "apache-arrow";
import { PIXELS, readImages } from "../../../../examples/fashion-mnist/images.mjs";
import { adminKey, namespace, url } from "./browser.mjs";

const SIDE = 28;
const LABELS = "T-shirt,Trouser,Pullover,Dress,Coat,Sandal,Shirt,Sneaker,Bag,Ankle boot".split(",");

export const MARKUP = `<img src=x onerror="document.title='run'"> a.b$%+#?&`;

export const db = await lancedb.connect(`db://${namespace}`, { hostOverride: url, apiKey: adminKey });

function png(pixels) {
  const word = (number) => Buffer.from(number.toString(16).padStart(8, "0"), "hex");
  const chunk = (type, ...parts) => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return Buffer.concat([word(body.length - 4), body, word(crc32(body))]);
  };
  const lines = Array.from({ length: SIDE }, (_, y) => [
    0,
    ...pixels.slice(y * SIDE, (y + 1) * SIDE).map((grey) => 255 - grey * 255),
  ]);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", word(SIDE), word(SIDE), Buffer.from([8, 0, 0, 0, 0])),
    chunk("IDAT", deflateSync(Buffer.from(lines.flat()))),
    chunk("IEND"),
  ]);
}

/** Makes `products`, of 2,000 rows in four versions, and `media`, of blobs and awkward text. */
export async function createTables() {
  const { labels, vector } = readImages("t10k");
  const product = (id) => ({ id, image: png(vector(id)), label: LABELS[labels[id]], vector: [...vector(id)] });
  const range = (start, end) => Array.from({ length: end - start }, (_, row) => product(start + row));
  const id = new Field("id", new Int32(), false);
  const schema = new Schema([
    id,
    new Field("image", new Binary(), true),
    new Field("label", new Utf8(), true),
    new Field("vector", new FixedSizeList(PIXELS, new Field("item", new Float32(), true)), true),
  ]);
  const products = await db.createTable("products", range(0, 900), { schema });
  await products.add(range(900, 1400));
  await products.add(range(1400, 2100));
  await products.delete("id >= 2000");
  const media = [
    { id: 1, note: MARKUP, file: png(vector(0)) },
    { id: 2, note: null, file: Buffer.from("<svg onload='alert(1)'/>") },
  ];
  await db.createTable("media", media, {
    schema: new Schema([id, new Field("note", new Utf8(), true), lancedb.blob("file")]),
  });
}
