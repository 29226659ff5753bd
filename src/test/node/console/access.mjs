// Signing in by key, and managing who may do what and where events go. The namespace has the Iceberg table orders.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { call, namespace, url, visit } from "./browser.mjs";

visit(
  "refuses a wrong key, and forgets the right one on signing out",
  async (person, page) => {
    assert.match(
      (await page.reload()).headers()["content-security-policy"],
      /^default-src 'none'; script-src 'self'; style-src 'self';/,
    );
    await person.signIn("not-the-key");
    await person.sees("did not accept");
    await person.picture("sign-in");
    await person.signIn();
    await person.click("Use dark colours");
    await page.locator("html[data-mantine-color-scheme=dark]").waitFor();
    await person.click("admin");
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await person.sees("Sign in to Monodon");
    assert.equal(await page.evaluate("sessionStorage.length"), 0);
  },
  { signedIn: false },
);

visit("makes a service that sees only what it is granted, until it is deleted", async (person, page) => {
  const name = `${namespace}-reports`;
  const subject = `service:${name}`;
  // The first listing is read before the subject is made, and arrives after that.
  let arrive;
  const made = new Promise((resolve) => (arrive = resolve));
  const delay = async (route) => {
    const response = await route.fetch();
    await made;
    await route.fulfill({ response });
  };
  await page.route("**/api/v1/subjects", delay, { times: 1 });
  await page.getByRole("link", { name: "Access" }).click();
  await person.click("New subject");
  await person.fill("Name", name);
  await person.confirm("Create");
  arrive();
  await person.click("Add role", person.row(subject));
  await person.fill("Role", "admin");
  await person.confirm("Add");
  await person.row(subject).getByText("role:admin").waitFor();
  await person.picture("access");
  await person.click("Leave role:admin", person.row(subject));
  await person.click("Keys", person.row(subject));
  await person.fill("Note", "Nightly reports");
  await person.click("New key");
  const key = await page.getByRole("alert").locator("pre").textContent();
  await person.row("Nightly reports").waitFor();
  await person.picture("keys");
  await page.keyboard.press("Escape");

  await person.open({ entry: `${namespace}.orders`, tab: "grants" });
  await person.click("Grant");
  await person.fill("Name", name);
  await page.getByLabel("Privilege").selectOption("describe");
  await person.confirm("Grant");
  await person.row(subject).waitFor();
  await person.picture("grants");

  await page.getByRole("link", { name: "Audit" }).click();
  await person.fill("Object", `${namespace}.orders`);
  await person.row("the root").waitFor({ state: "detached" });
  await person.row(subject).waitFor();
  await person.picture("audit");

  await person.click("admin");
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await person.signIn(key);
  await person.sees("You have no access to this");
  await person.open({ entry: `${namespace}.orders` });
  await person.sees("Schema");
  await page.getByRole("treeitem", { name: "orders" }).waitFor();
  assert.deepEqual(await page.getByRole("treeitem").allTextContents(), [namespace, "orders"]);
  assert.equal(await page.getByRole("tab", { name: /Rows|Grants/ }).count(), 0);

  await call("DELETE", `/api/v1/subjects/${subject}`);
  await page.getByRole("tab", { name: "History" }).click();
  await person.sees("Sign in to Monodon");
});

visit("limits a grant by a rule, and shows what its holder sees", async (person, page) => {
  const name = `${namespace}-tenant`;
  const table = `${namespace}.people`;
  const rows = "(VALUES ('a', 'one@example.org'), ('b', 'two@example.org')) v(tenant, mail)";
  await call("POST", "/api/v1/sql", { namespace, query: `CREATE TABLE people AS FROM ${rows}` });
  await call("PUT", `/api/v1/subjects/service:${name}`);
  const { secret } = await call("POST", `/api/v1/subjects/service:${name}/keys`, {});
  await person.open({ entry: table, tab: "grants" });
  await person.click("Grant");
  await person.fill("Name", name);
  await person.fill("Row filter", "tenat = 'a'");
  await person.click("Grant", page.getByRole("dialog"));
  await person.sees("There is no column 'tenat'");
  await person.fill("Row filter", "tenant = 'a'");
  await person.confirm("Grant");
  await person.click("Rule", person.row(name));
  await page.getByLabel("Masks").fill("mail: 'hidden: ' || tenant");
  await person.confirm("Save");
  await person.row(name).getByText("tenant = 'a'").waitFor();

  await person.fill("Subject", name);
  await person.click("Check");
  await person.row("In part").waitFor();
  await page.getByRole("region", { name: "First rows" }).getByText("hidden: a").waitFor();
  await person.picture("rules");

  await person.click("admin");
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await person.signIn(secret);
  await person.open({ entry: table });
  await person.sees("Only some rows or columns");
  await person.picture("restricted");
  assert.deepEqual(await page.getByRole("tab").allTextContents(), ["Overview", "Rows", "Search", "History", "Connect"]);
  await page.getByRole("tab", { name: "Rows" }).click();
  await person.sees("Rows 1 to 1");
  await person.sees("hidden: a");
  await call("POST", "/api/v1/sql", { namespace, query: "DROP TABLE people" });
});

visit("revokes a key", async (person, page) => {
  await call("PUT", "/api/v1/subjects/service:old");
  const { secret } = await call("POST", "/api/v1/subjects/service:old/keys", { note: "Leaked" });
  const status = async () => (await fetch(`${url}/api/v1/me`, { headers: { "x-api-key": secret } })).status;
  assert.equal(await status(), 200);
  await page.getByRole("link", { name: "Access" }).click();
  await person.click("Keys", person.row("service:old"));
  await person.click("Revoke", person.row("Leaked"));
  await person.confirm("Revoke");
  assert.equal(await status(), 401);
});

visit("shows that it is waiting, and then that the server is out of reach", async (person, page) => {
  const held = new Promise((resolve) => page.route("**/api/v1/releases*", resolve, { times: 1 }));
  await page.getByRole("link", { name: "Releases" }).click();
  await page.getByLabel("Loading").waitFor();
  await (await held).abort();
  await person.sees("The server cannot be reached");
  await person.picture("error");
  await person.click("Try again");
  await person.sees("No releases");
});

visit("makes a webhook, which is sent a change that the page shows by itself", async (person, page) => {
  const { WEBHOOK_URL: hook } = process.env;
  const receiver = createServer((_, reply) => reply.end()).listen(new URL(hook).port, "127.0.0.1");
  receiver.unref();
  await page.getByRole("link", { name: "Sinks" }).click();
  await person.click("New sink");
  await person.fill("Name", "pipeline");
  await person.fill("URL", hook);
  await person.confirm("Create");
  await person.sees("whsec_");

  await call("POST", "/v1/namespace/newcomer/create", {});
  await page.getByRole("treeitem", { name: "newcomer" }).waitFor();
  await person.row("pipeline").locator("time").waitFor();
  await person.picture("sinks");
  await person.click("Pause");
  await person.sees("Paused");
  await person.click("Delete");
  await person.confirm("Delete");
  await person.sees("No sinks");
});
