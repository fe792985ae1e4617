// The lists beside the picture. Tab goes from list to list, and the arrow keys go from row to row.

import { counted, html } from "./elements.js";

const text = (content, kind, absent) =>
  content ? html("span", { class: kind, dir: "auto" }, content) : html("span", { class: `${kind} absent` }, absent);

const tick = (ticked) => text(ticked && "☒ ticked", "value", "☐ not ticked");

const score = (value) => html("span", { class: "score", title: "Score" }, `${Math.floor(100 * value)}%`);

export function table(columns, rows) {
  const cells = (tag, texts) => html("tr", {}, texts.map((cell) => html(tag, { dir: "auto" }, String(cell ?? ""))));
  const head = columns.some(Boolean) && html("thead", {}, cells("th", columns));
  const body = html("tbody", {}, rows.map((row) => cells("td", row)));
  return html("div", { class: "scroll" }, html("table", {}, head, body));
}

export function itemRow(item) {
  if (item.kind === "table") {
    const title = `${item.continued ? "Continued table" : "Table"} with ${counted(item.rows.length, "row")}`;
    return html("li", { class: "table" }, text(title, "key"), score(item.score), table(item.columns, item.rows));
  }
  const header = item.header && html("small", { class: "header", dir: "auto" }, item.header);
  const value = item.kind === "tick" ? tick(item.ticked) : text(item.value, "value", "not filled in");
  return html("li", {}, header, text(item.key, "key", "no key"), value, score(item.score));
}

export function fieldRow(name, found) {
  const shown = found && (found.value ?? found.text);
  const value = typeof shown === "boolean" ? tick(shown) : text(shown, "value", "not found");
  if (found && found.value === null) value.append(html("small", {}, "as printed"));
  return html("li", {}, text(name, "key"), value, found && score(found.score));
}

export function card(title, content, kind = "") {
  return html("section", { class: `card ${kind}` }, html("h2", {}, title), content);
}

export function list(rows) {
  const made = html("ul", { class: "rows" }, rows);
  rows.forEach((row, index) => (row.tabIndex = index ? -1 : 0));
  made.addEventListener("focusin", ({ target }) => rows.forEach((row) => (row.tabIndex = row.contains(target) ? 0 : -1)));
  made.addEventListener("keydown", (event) => {
    const at = rows.indexOf(event.target);
    const next = rows[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key]];
    if (at < 0 || !next) return;
    event.preventDefault();
    next.focus();
  });
  return made;
}
