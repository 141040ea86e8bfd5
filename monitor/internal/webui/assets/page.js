import { bar, bytes, count, duration, element, empty, figure, patch, percent } from "./dom.js";
import { bySlowness, plan, reveal, slowest } from "./plan.js";

const pollInterval = 1000;
const patience = 3000; // for the server's answer
const listStillness = 1500; // after the pointer has moved over the list

const part = (id) => document.getElementById(id);

// What the reader is doing. The selected query is in the address.
const view = {
  listed: "", // the state of the queries in the list, or "" for all
  listHeldUntil: 0,
  planScrolled: false,
  shown: null, // the id of the query that is drawn
  answered: null, // when the server last did
  requests: 0,
};

function counts(byState) {
  return ["running", "finished", "failed", "cancelled"].map((state) =>
    element("button", { class: `state ${state}`, "data-state": state, "aria-pressed": state === view.listed }, `${count(byState[state])} ${state}`));
}

function memory({ reserved, limit, process }) {
  return [
    bar(reserved / (limit || 1), "Reserved memory"),
    element("dl", "figures", figure("Reserved", bytes(reserved)), figure("Limit", bytes(limit)), figure("Process", bytes(process))),
  ];
}

function cached(tables) {
  if (!tables.length) return [empty("None. CACHE TABLE keeps one in memory.")];
  const row = (tag, ...cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const rows = tables.map((t) => row("td", t.name, count(t.rows), bytes(t.inMemory), bytes(t.onDisk)));
  return [element("table", "", row("th", "Name", "Rows", "In memory", "On disk"), ...rows)];
}

function status(q, prefix = "") {
  const kind = q.status?.startsWith("waiting") ? "waiting" : q.state;
  return element("span", `state ${kind}`, prefix + (q.status ?? q.state));
}

// An estimate must not say that a running query is done.
const progress = (q) => Math.min(q.progress, 0.99);

function queries(all, selected) {
  if (!all.length) return [empty(view.listed ? `No ${view.listed} query.` : "None has run yet.")];
  return all.map((q) =>
    element("a", { id: `query-${q.id}`, class: "query", href: `#${q.id}`, "aria-current": q.id === selected },
      element("span", "line", status(q, `#${q.id} `), element("span", "user", q.user), element("span", "", duration(q.elapsed))),
      element("code", "", q.text || q.caller.split("/").at(-1)),
      q.status && bar(progress(q), "Progress")));
}

function summary(q) {
  if (!q) return [empty(location.hash ? "This query is no longer among the recent ones." : "The newest query will appear here.")];
  const { cost } = q;
  const wait = (name, time) => time >= 1e6 && figure(`Waited for ${name}`, duration(time));
  return [
    element("div", "title",
      element("h2", "", `Query ${q.id}`), status(q),
      q.status && element("span", "empty", `about ${percent(progress(q))}`),
      // With an id of its own, a button that is pressed never comes to stop another query.
      q.status && element("button", { id: `stop-${q.id}`, class: "stop", "data-stop": q.id }, "Stop")),
    q.status && bar(progress(q), "Progress"),
    element("dl", "figures",
      q.user && figure("User", q.user),
      figure("Started", new Date(q.started).toLocaleTimeString()),
      figure("Elapsed", duration(q.elapsed)),
      figure("Work", duration(cost.running)),
      wait("client", cost.waitingForClient), wait("memory", cost.waitingForMemory), wait("workers", cost.waitingForWorker),
      figure("Rows", count(cost.rows)),
      cost.read && figure("Read", bytes(cost.read)),
      cost.memory && figure("Peak memory", bytes(cost.memory)),
      cost.spilled && figure("Spilled", bytes(cost.spilled), "spill")),
  ];
}

function text(q) {
  const source = [q?.text, q?.caller].filter(Boolean).join("\nat ");
  return [source && element("pre", "", source), q?.error && element("pre", q.state === "failed" ? "error" : "", q.error)];
}

function draw(state) {
  const q = state.selected;
  patch(part("counts"), counts(state.counts));
  patch(part("memory"), memory(state.memory));
  patch(part("cached"), cached(state.cached));
  if (performance.now() >= view.listHeldUntil) patch(part("queries"), queries(state.queries, q?.id));
  patch(part("summary"), summary(q));
  patch(part("text"), text(q));
  patch(part("slowest"), slowest(q?.plan));
  patch(part("plan"), plan(q?.plan));
  if (q?.id !== view.shown) Object.assign(view, { shown: q?.id, planScrolled: false });
  if (q?.plan && !view.planScrolled) reveal(bySlowness(q.plan)[0]);
}

function warn(message) {
  part("alert").textContent = message;
  part("alert").hidden = !message;
}

async function ask(path, query, options) {
  // Unlike a relative address, the origin never includes a password, which fetch refuses.
  const url = new URL(`${location.pathname}${path}?${new URLSearchParams(query)}`, location.origin);
  const response = await fetch(url, { signal: AbortSignal.timeout(patience), ...options });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function refresh() {
  const request = ++view.requests;
  const state = await ask("state", { query: location.hash.slice(1), list: view.listed }).then((response) => response.json()).catch(() => null);
  if (request !== view.requests) return;
  document.body.classList.toggle("stale", !state);
  if (!state) {
    warn(`Glint is not answering.${view.answered ? ` This is its state at ${view.answered.toLocaleTimeString()}.` : ""}`);
    return;
  }
  warn("");
  view.answered = new Date();
  draw(state);
}

function refreshAll() {
  view.listHeldUntil = 0;
  return refresh();
}

async function stop(id) {
  try {
    await ask("stop", { query: id }, { method: "POST", headers: { "Glint-Action": "stop" } });
    location.hash = id;
    await refreshAll();
  } catch (error) {
    warn(`Query ${id} was not stopped: ${error.message}`);
  }
}

addEventListener("click", ({ target }) => {
  const data = target.closest("button")?.dataset ?? {};
  if (data.stop) stop(data.stop);
  if (data.state) {
    view.listed = view.listed === data.state ? "" : data.state;
    refreshAll();
  }
  if (data.operator) {
    view.planScrolled = true;
    reveal(Number(data.operator));
    part("plan").scrollIntoView({ block: "nearest" });
  }
});

// The list keeps still while someone aims at it, so that a click lands on the query that they chose.
for (const event of ["pointermove", "pointerdown", "pointerup", "pointercancel", "pointerleave"]) {
  part("queries").addEventListener(event, ({ buttons, type }) => {
    view.listHeldUntil = buttons && type !== "pointerleave" ? Infinity : performance.now() + listStillness;
  });
}

for (const event of ["wheel", "pointerdown", "keydown"]) {
  part("plan").addEventListener(event, () => { view.planScrolled = true; }, { passive: true });
}

addEventListener("hashchange", async () => {
  await refreshAll();
  part("detail").scrollIntoView({ block: "nearest" });
});

async function poll() {
  try {
    if (!document.hidden) await refresh();
  } finally {
    setTimeout(poll, pollInterval);
  }
}

poll();
