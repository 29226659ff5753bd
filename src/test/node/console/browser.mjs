// Debian's Chromium, able to reach only the loopback address, in front of the server that MONODON_URL names.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

export const { MONODON_URL: url, MONODON_KEY: adminKey, NAMESPACE: namespace } = process.env;

const browser = await chromium.launch({
  executablePath: "/usr/bin/chromium",
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost", "--no-proxy-server"],
});
after(() => browser.close());

/** Calls the server as the administrator. */
export async function call(method, path, body) {
  const headers = { "x-api-key": adminKey, "content-type": "application/json" };
  const reply = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
  const text = await reply.text();
  assert.ok(reply.ok, `${method} ${path}: ${text}`);
  return text && JSON.parse(text);
}

/** What a person does on a page. */
class Person {
  constructor(page) {
    this.page = page;
  }

  async signIn(key = adminKey) {
    await this.fill("API key", key);
    await this.click("Sign in");
  }

  open(route) {
    return this.page.goto(`${url}/#${new URLSearchParams(route)}`);
  }

  fill(label, text) {
    return this.page
      .getByLabel(new RegExp(`^${label}( \\*)?$`))
      .and(this.page.locator("input:not([type=radio])"))
      .fill(text);
  }

  click(name, within = this.page) {
    return within.getByRole("button", { name, exact: true }).first().click();
  }

  /** Presses the button that submits the topmost dialog, and waits for that to close. */
  async confirm(name) {
    const button = this.page
      .getByRole("dialog")
      .getByRole("button", { name, exact: true })
      .and(this.page.locator("[type=submit]"));
    await button.click();
    await button.waitFor({ state: "detached" });
  }

  row(text) {
    return this.page.getByRole("row").filter({ hasText: text }).first();
  }

  sees(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Saves the page in light and in dark, for a person to look at. */
  async picture(name) {
    await this.page.getByLabel("Loading").first().waitFor({ state: "detached" });
    for (const colorScheme of ["dark", "light"]) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
      await this.page.screenshot({ path: `target/screenshots/${name}-${colorScheme}.png`, animations: "disabled" });
    }
  }
}

/** A test in a new browser profile, which fails on any script error or breach of the content security policy. */
export function visit(name, steps, { signedIn = true } = {}) {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width: 1360, height: 820 }, reducedMotion: "reduce" });
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    const person = new Person(page);
    try {
      await page.goto(url);
      if (signedIn) {
        await person.signIn();
        await page.getByRole("tree").waitFor();
      }
      await steps(person, page);
    } catch (error) {
      await page.screenshot({ path: `target/screenshots/failed ${name}.png` });
      throw faults.length ? new Error(faults.join("\n"), { cause: error }) : error;
    } finally {
      await context.close();
    }
    assert.deepEqual(faults, []);
  });
}
