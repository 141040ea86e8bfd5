// A plan is drawn as an outline, which fits any width. An operator's only input is straight
// below it, and one of several inputs starts an indented branch. Rows flow upwards.
import { bar, bytes, count, duration, element, figure, percent } from "./dom.js";

const deepestIndent = 10;

const totalTime = (operators) => operators.reduce((total, o) => total + o.time, 0) || 1;
const nameOf = (o) => o.label.match(/^\w*/)[0];

// bySlowness returns the operators' positions, the slowest first.
export const bySlowness = (operators) => [...operators.keys()].sort((a, b) => operators[b].time - operators[a].time);

// guides returns, for each operator, the kinds of line that lead to its box.
function guides(operators) {
  const inputs = Map.groupBy(operators.keys(), (i) => operators[i].parent);
  const continued = { fork: "through", through: "through", last: "blank", blank: "blank" };
  const all = [];
  operators.forEach(({ parent }, i) => {
    const lines = (all[parent] ?? []).map((kind) => continued[kind]);
    const siblings = inputs.get(parent);
    if (siblings.length > 1) lines.push(i === siblings.at(-1) ? "last" : "fork");
    all.push(lines);
  });
  return all.map((lines) => lines.slice(-deepestIndent));
}

function box(o, share) {
  const detail = o.label.slice(nameOf(o).length).trim();
  return element("div", { class: "box", tabindex: 0 },
    element("div", "label", element("h3", "", nameOf(o)), detail && element("code", "", detail)),
    element("dl", "",
      figure("rows", count(o.rows)),
      o.memory && figure("memory", bytes(o.memory)),
      o.shuffled && figure("shuffle", bytes(o.shuffled)),
      o.spilled && figure("spill", bytes(o.spilled), "spill"),
      figure("time", duration(o.time), "time")),
    ...(o.notes ?? []).map((note) => element("p", "note", note)),
    o.omitted && element("p", "note", `${count(o.omitted)} more inputs are not drawn`),
    bar(share, "Share of the query's time"));
}

export function plan(operators = []) {
  const total = totalTime(operators);
  const lines = guides(operators);
  const [slowestOne] = bySlowness(operators);
  return operators.map((o, i) =>
    element("li", { id: `operator-${i}`, class: i === slowestOne ? "operator slowest" : "operator" },
      ...lines[i].map((kind) => element("span", `guide ${kind}`)),
      box(o, o.time / total)));
}

// slowest returns buttons that lead to the operators that took most time.
export function slowest(operators) {
  if (!operators) return [];
  const total = totalTime(operators);
  const button = (i) => element("button", { "data-operator": i }, `${nameOf(operators[i])} ${percent(operators[i].time / total)}`);
  return [element("span", "empty", "Slowest"), ...bySlowness(operators).slice(0, 3).map(button)];
}

// reveal scrolls the plan, and not the page, until an operator is in its middle.
export function reveal(position) {
  const list = document.getElementById("plan");
  const item = list.children[position];
  list.scrollTop = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
}
