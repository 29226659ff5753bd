// Plays one random program on two LanceDB connections, and fails where their rows or counts differ.
import assert from "node:assert/strict";
import { Bool, Field, FixedSizeList, Float32, Float64, Int32, Int64, List, Schema, Struct, Utf8 } from "apache-arrow";
import { makeArrowTable } from "@lancedb/lancedb";

const FIELDS = [
  new Field("id", new Int32(), false),
  new Field("part", new Int32(), false),
  new Field("count", new Int64(), true),
  new Field("price", new Float64(), true),
  new Field("name", new Utf8(), true),
  new Field("sold", new Bool(), true),
  new Field("tags", new List(new Field("item", new Utf8(), true)), true),
  new Field("place", new Struct([new Field("x", new Int32(), true)]), true),
  new Field("vector", new FixedSizeList(4, new Field("item", new Float32(), true)), true),
];
const WORDS = ["ant", "Bee", "cat", "it's", "żubr", "", "a%b"];

class Generator {
  nextId = 0;
  extras = [];

  constructor(seed) {
    this.state = seed * 2654435761;
  }

  float() {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  below = (limit) => Math.floor(this.float() * limit);
  pick = (choices) => choices[this.below(choices.length)];
  orNull = (value) => (this.below(6) === 0 ? null : value);
  vector = () => Array.from({ length: 4 }, () => Math.fround(this.float() - 0.3));
  word = () => `'${this.pick(WORDS).replace("'", "''")}'`;
  newIds = (count) => Array.from({ length: count }, () => this.nextId++);
  oldIds = (count) => [...new Set(Array.from({ length: count }, () => this.below(this.nextId)))];

  rows(ids, fields = FIELDS) {
    const row = (id) => ({
      id,
      part: id % 3,
      count: this.orNull(BigInt(this.below(40) - 10)),
      price: this.orNull(this.below(400) / 4),
      name: this.orNull(this.pick(WORDS)),
      sold: this.orNull(this.below(2) === 0),
      tags: this.orNull(Array.from({ length: this.below(3) }, () => this.pick(WORDS))),
      place: { x: this.orNull(this.below(9)) },
      vector: this.vector(),
    });
    const only = (values) => Object.fromEntries(fields.map(({ name }) => [name, values[name]]));
    return makeArrowTable(ids.map(row).map(only), { schema: new Schema(fields) });
  }

  filter(depth = 2) {
    if (depth > 0 && this.below(2) === 0) {
      return `${this.pick(["", "NOT "])}(${this.filter(depth - 1)} ${this.pick(["AND", "OR"])} ${this.filter(depth - 1)})`;
    }
    const compare = this.pick(["=", "<>", "<", "<=", ">", ">="]);
    return this.pick([
      `id % 7 ${compare} ${this.below(7)}`,
      `id IN (${this.oldIds(8)})`,
      `count + part ${compare} ${this.below(20)}`,
      `price BETWEEN ${this.below(50)} AND ${this.below(100)}.5`,
      `name ${compare} ${this.word()}`,
      `lower(name) LIKE '%${this.pick(["a", "e", "_t"])}%'`,
      `${this.pick(["count", "name", "tags", "place.x", ...this.extras])} IS ${this.pick(["", "NOT "])}NULL`,
      `sold IS ${this.pick(["TRUE", "NOT FALSE"])}`,
      `array_has(tags, ${this.word()})`,
      `place.x ${compare} ${this.below(9)}`,
    ]);
  }
}

const byId = (rows) => rows.toSorted((a, b) => a.id - b.id);

// Each makes its random choices once, and gives a function that takes the step on either side.
const steps = {
  add(random) {
    const data = random.rows(random.newIds(1 + random.below(60)));
    return async (table) => (await table.add(data)).version;
  },
  delete(random) {
    const filter = `id % 4 = ${random.below(4)} AND ${random.filter()}`;
    return async (table) => (await table.delete(filter)).numDeletedRows;
  },
  update(random) {
    const values = [
      { count: "count + 1" },
      { price: "price * 2", name: random.word() },
      { sold: "NULL" },
      { name: "upper(name)" },
    ];
    const options = { where: random.filter(), valuesSql: random.pick(values) };
    return async (table) => (await table.update(options)).rowsUpdated;
  },
  merge(random) {
    const partial = random.below(3) === 0;
    const ids = [...random.oldIds(15), ...random.newIds(partial ? 0 : 5)];
    const data = random.rows(ids, partial ? FIELDS.slice(0, 4) : FIELDS);
    const on = random.pick(["id", ["id", "part"]]);
    const where = random.pick([undefined, "source.price > target.price"]);
    const deleting = !partial && random.below(4) === 0 && `id % 9 = ${random.below(9)}`;
    return async (table) => {
      let merge = table.mergeInsert(on).whenMatchedUpdateAll({ where });
      if (!partial) merge = merge.whenNotMatchedInsertAll();
      if (deleting) merge = merge.whenNotMatchedBySourceDelete({ where: deleting });
      const result = await merge.execute(data);
      return [result.numInsertedRows, result.numUpdatedRows, result.numDeletedRows];
    };
  },
  columns(random) {
    const old = random.extras.pop();
    const name = `extra${random.below(1e6)}`;
    const change = old ? random.pick(["drop", "rename", "cast"]) : "add";
    if (change !== "drop") random.extras.push(change === "cast" ? old : name);
    const changes = {
      add: (table) => table.addColumns([{ name, valueSql: "count * 2" }]),
      drop: (table) => table.dropColumns([old]),
      rename: (table) => table.alterColumns([{ path: old, rename: name }]),
      cast: (table) => table.alterColumns([{ path: old, dataType: "int32" }]),
    };
    return async (table) => (await changes[change](table)).version;
  },
  count(random) {
    const filter = random.filter();
    return (table) => table.countRows(filter);
  },
  select(random, rows) {
    const filter = random.filter();
    const columns = random.pick([["id", "name"], { id: "id", total: "price * count", loud: "concat(name, '!')" }]);
    return async (table) => byId(await rows(table.query().where(filter).select(columns)));
  },
  page(random, rows) {
    const order = [
      {
        columnName: random.pick(["count", "name", "price"]),
        ascending: random.below(2) === 0,
        nullsFirst: random.below(2) === 0,
      },
      { columnName: "id" },
    ];
    const [limit, offset] = [1 + random.below(20), random.below(20)];
    return (table) => rows(table.query().orderBy(order).limit(limit).offset(offset));
  },
  search(random, rows) {
    const [vector, metric, filter, post] = [
      random.vector(),
      random.pick(["l2", "cosine", "dot"]),
      random.filter(1),
      random.below(4) === 0,
    ];
    return async (table) => {
      const query = table.vectorSearch(vector).distanceType(metric).where(filter).select(["id", "_distance"]).limit(7);
      return (await rows(post ? query.postfilter() : query)).map((row) => row.id);
    };
  },
};

export async function play({ ours, theirs, seed, steps: count, rows }) {
  const random = new Generator(seed);
  const first = random.rows(random.newIds(200));
  const tables = [await ours.createTable("t", first), await theirs.createTable("t", first)];
  const failed = [];
  for (let n = 0; n < count; n++) {
    const name = random.pick(Object.keys(steps));
    const step = steps[name](random, rows);
    const [mine, upstream] = await Promise.allSettled(tables.map(step));
    const where = `step ${n} (${name}) of seed ${seed}`;
    assert.equal(mine.status, upstream.status, `${where}: ${mine.reason ?? upstream.reason}`);
    assert.deepEqual(
      mine.value,
      upstream.value,
      `${where}: ${JSON.stringify([mine.value, upstream.value], (_, v) => `${v}`)}`,
    );
    if (mine.reason) failed.push(`${where}: ${mine.reason}`);
    const [left, right] = await Promise.all(tables.map(async (table) => byId(await rows(table.query()))));
    assert.deepEqual(left, right, `the tables differ after ${where}`);
  }
  return { succeeded: count - failed.length, failed };
}
