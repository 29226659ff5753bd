// A tenant's searches under a row rule, against the same filter typed by a caller who may read the whole table.
import * as arrow from "apache-arrow";
import { figure, isWanted, median, printHeader, timed, warmUp, withServer } from "./compare.mjs";
import { firstWords, glosses, integers, keyOf, points, strings, vectors } from "./data.mjs";
import { ask, asService, awaitJob, send } from "./server.mjs";
import assert from "node:assert/strict";

const ROWS = 1_000_000;
const PART = 100_000;
const TENANTS = 1000;
const LENGTH = 64;
const FIRST_CALLS = 100;
const WARM_CALLS = 1000;

const tenantOf = (number) => `t${keyOf(number) % TENANTS}`;

function part(first) {
  const column = (value) => strings(Array.from({ length: PART }, (_, row) => value(first + row)));
  return new arrow.Table({
    id: integers(PART, (row) => first + row),
    tenant: column(tenantOf),
    text: column((id) => glosses()[id % glosses().length]),
    vector: vectors(points(first, PART, LENGTH), LENGTH),
  });
}

const near = (call) => ({ values: Array.from(points(ROWS + call, 1, LENGTH)) });
const ids = ({ rows }) => rows.map((row) => row.id);

/** A text search ranks by the words of the tenant's own rows under a rule, so only its number of rows must agree. */
const cases = [
  { name: "vector top 10", body: (call) => ({ vector: near(call) }), answer: ids },
  { name: "text top 10", body: (call) => ({ text: { query: firstWords(call) } }), answer: ({ rows }) => rows.length },
  { name: "lookup by id", body: (call) => ({ filter: `id = ${call}` }), answer: ids },
];

await withServer(async (server, db) => {
  const table = await db.createTable("shared", part(0));
  for (let first = PART; first < ROWS; first += PART) await table.add(part(first));
  async function index(column, kind) {
    const reply = await ask(server, "POST", "v1/table/bench$shared/create_index", { column, index_type: kind });
    await awaitJob(server, { id: reply.job_id });
  }
  await index("id", "BTREE");
  await index("text", "FTS");
  await index("vector", "IVF_FLAT");

  const whole = await asService(server, "read");
  await send(server, "PUT", "api/v1/subjects/role:tenants");
  await send(server, "PUT", "api/v1/entries/bench.shared/grants/role:tenants/read", {
    filter: "tenant = caller_name()",
  });
  const callers = new Map();
  for (let number = 0; number < TENANTS; number++) {
    const subject = `api/v1/subjects/service:t${number}`;
    await send(server, "PUT", subject);
    await send(server, "PUT", `${subject}/roles/role:tenants`);
    callers.set(`t${number}`, { ...server, key: (await ask(server, "POST", `${subject}/keys`, {})).secret });
  }

  const search = (caller, body) =>
    ask(caller, "POST", "api/v1/tables/bench.shared/search", { columns: ["id"], ...body });
  const sides = {
    rule: (body, call) => search(callers.get(tenantOf(call)), body),
    typed: (body, call) => {
      const filter = [`tenant = '${tenantOf(call)}'`, body.filter].filter(Boolean).join(" AND ");
      return search(whole, { ...body, filter });
    },
  };
  async function medians({ body, answer }, from, calls) {
    const millis = { rule: [], typed: [] };
    for (let call = from; call < from + calls; call++) {
      const [rule, typed] = [
        await timed(() => sides.rule(body(call), call)),
        await timed(() => sides.typed(body(call), call)),
      ];
      assert.deepEqual(answer(rule.answer), answer(typed.answer));
      millis.rule.push(rule.millis);
      millis.typed.push(typed.millis);
    }
    const [rule, typed] = [median(millis.rule), median(millis.typed)];
    return `${figure(rule)} | ${figure(typed)} | ${(rule / typed).toFixed(2)}x`;
  }

  printHeader("Search", "First 100: rule", "typed", "Ratio", "Warm: rule", "typed", "Ratio");
  for (const indexed of [false, true]) {
    if (indexed) await index("tenant", "BITMAP");
    const wanted = cases.filter(({ name }) => isWanted(name));
    const first = [];
    // A new rule has found nobody's rows yet, so each of the first calls is some tenant's first.
    for (const [number, each] of wanted.entries()) {
      const filter = `tenant = caller_name() -- ${indexed} ${number}`;
      await send(server, "PUT", "api/v1/entries/bench.shared/grants/role:tenants/read", { filter });
      first.push(await medians(each, 0, FIRST_CALLS));
    }
    for (const [number, each] of wanted.entries()) {
      await warmUp(sides, (side, call) => side(each.body(call), call));
      const name = `${each.name}, tenant ${indexed ? "indexed" : "not indexed"}`;
      console.log(`| ${name} | ${first[number]} | ${await medians(each, 0, WARM_CALLS)} |`);
    }
  }
});
