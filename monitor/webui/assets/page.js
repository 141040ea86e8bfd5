"use strict";

// Every string reaches the page through append, as a text node, and never as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

const count = (n) => n.toLocaleString("en-US");
const empty = (text) => element("p", "empty", text);
const figure = (name, value, className) => element("div", className, element("dt", "", name), element("dd", "", value));

function bytes(n) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const step = Math.min(Math.floor(Math.log2(Math.max(n, 1)) / 10), units.length - 1);
  return `${(n / 1024 ** step).toFixed(step ? 1 : 0)} ${units[step]}`;
}

function duration(nanoseconds) {
  const ms = nanoseconds / 1e6;
  if (ms < 1000) return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
  if (ms < 60000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60000)} min ${Math.floor(ms / 1000) % 60} s`;
}

// A bar without a total only shows that work goes on.
function bar(done, total, label) {
  const node = element("progress");
  node.ariaLabel = label;
  if (total > 0) Object.assign(node, { max: total, value: done });
  return node;
}

function counts(byState) {
  const states = ["running", "finished", "failed", "cancelled"];
  return states.map((state) => element("span", `state ${state}`, `${count(byState[state])} ${state}`));
}

function memory({ reserved, limit, process }) {
  return [
    bar(reserved, limit || 1, "Reserved memory"),
    element("dl", "figures", figure("Reserved", bytes(reserved)), figure("Limit", bytes(limit)), figure("Process", bytes(process))),
  ];
}

function cached(tables) {
  if (!tables.length) return [empty("None. CACHE TABLE keeps one in memory.")];
  const row = (tag, ...cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const rows = tables.map((t) => row("td", t.name, count(t.rows), bytes(t.bytes), bytes(t.spilled)));
  return [element("table", "", row("th", "Name", "Rows", "Size", "Spilled"), ...rows)];
}

function queries([all, selected]) {
  if (!all.length) return [empty("None has run yet.")];
  const running = (q) => q.state === "running";
  return all.toSorted((a, b) => running(b) - running(a)).map((q) => {
    const link = element("a", "query",
      element("span", "line", element("span", `state ${q.state}`, `#${q.id} ${q.state}`),
        element("span", "user", q.user), element("span", "", duration(q.elapsed))),
      element("code", "", q.text),
      running(q) && bar(q.done, q.total, `Phase ${q.phase}`));
    link.href = `#${q.id}`;
    link.ariaCurrent = String(q.id === selected);
    return link;
  });
}

function summary(q) {
  if (!q) return [empty(location.hash ? "This query is no longer among the recent ones." : "The newest query will appear here.")];
  const sum = (key) => (q.plan ?? []).reduce((total, operator) => total + operator[key], 0);
  return [
    element("h2", "title", `Query ${q.id}`, element("span", `state ${q.state}`, q.state)),
    element("dl", "figures",
      q.user && figure("User", q.user),
      figure("Started", new Date(q.started).toLocaleTimeString()),
      figure("Elapsed", duration(q.elapsed)),
      q.plan && figure("Rows", count(q.plan[0].rows)),
      q.plan && figure("Shuffled", bytes(sum("shuffled"))),
      q.plan && figure("Spilled", bytes(sum("spilled"))),
      q.phase && figure(`Phase ${q.phase}`, q.total ? `${count(q.done)} of ${count(q.total)}` : "running")),
  ];
}

const text = ([sql, error]) => [sql && element("pre", "", sql), error && element("pre", "error", error)].filter(Boolean);

function operator(o, totalTime) {
  const [, name, detail] = o.label.match(/^(\w*)\s*(.*)$/s);
  const box = element("div", "operator",
    element("h3", "", name),
    detail && element("code", "", detail),
    element("dl", "",
      figure("rows", count(o.rows)),
      figure("time", duration(o.time)),
      o.memory && figure("memory", bytes(o.memory)),
      o.shuffled && figure("shuffle", bytes(o.shuffled)),
      o.spilled && figure("spill", bytes(o.spilled), "spill")),
    ...(o.notes ?? []).map((note) => element("p", "note", note)),
    o.omitted && element("p", "note", `${count(o.omitted)} more inputs are not drawn`),
    bar(o.time, totalTime || 1, "Share of the query's time"));
  box.title = o.label;
  return box;
}

// The plan is nested lists, which the style sheet lays out as a tree.
function plan(operators) {
  if (!operators) return [];
  const totalTime = operators.reduce((total, o) => total + o.time, 0);
  const items = operators.map((o) => element("li", "", operator(o, totalTime)));
  operators.forEach(({ parent }, i) => {
    if (parent < 0) return;
    if (items[parent].children.length === 1) items[parent].append(element("ul"));
    items[parent].lastChild.append(items[i]);
  });
  return [element("ul", "tree", items[0])];
}

// A part is redrawn only when its data changes, so that selected text stays selected.
const drawn = new Map();
function draw(id, render, data) {
  const key = JSON.stringify([data, location.hash]);
  if (drawn.get(id) === key) return;
  drawn.set(id, key);
  const part = document.getElementById(id);
  const focused = part.contains(document.activeElement) && document.activeElement.hash;
  part.replaceChildren(...render(data));
  if (focused) part.querySelector(`[href="${focused}"]`)?.focus({ preventScroll: true });
}

async function refresh() {
  const hash = location.hash;
  // Unlike a relative address, the origin never includes a password, which fetch refuses.
  const url = new URL(`${location.pathname}state`, location.origin);
  url.searchParams.set("query", hash.slice(1));
  const state = await fetch(url).then((response) => response.json()).catch(() => null);
  document.getElementById("offline").hidden = Boolean(state);
  if (!state || hash !== location.hash) return;
  const q = state.selected;
  draw("counts", counts, state.counts);
  draw("memory", memory, state.memory);
  draw("cached", cached, state.cached);
  draw("queries", queries, [state.queries, q?.id]);
  draw("summary", summary, q);
  draw("text", text, [q?.text, q?.error]);
  draw("plan", plan, q?.plan);
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, 1000);
}

addEventListener("hashchange", refresh);
poll();
