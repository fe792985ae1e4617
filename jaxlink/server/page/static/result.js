// The answer of `POST /view` on the screen: one page at a time, beside its lists and the document's record.

import { byId, counted, html, svg } from "./elements.js";
import { card, fieldRow, itemRow, list, table } from "./lists.js";
import { box, mark, picture, reveal } from "./picture.js";

const KINDS = { pair: "Pairs", tick: "Tick boxes", table: "Tables", unlinked: "Values without a key" };
const FILES = { pages: "Pairs and tables", fields: "Fields" };

let pages = [];

export function show(view, name) {
  pages = view.pages;
  if (!pages.length) return;
  byId("page").replaceChildren(...pages.map((page, index) => html("option", {}, title(page, index))));
  byId("pager").hidden = pages.length < 2;
  byId("fields").replaceChildren(...(view.record ? [recordCard(view.record)] : []));
  byId("downloads").replaceChildren(...Object.entries(view.files).map((files) => downloads(name, ...files)));
  byId("downloads").prepend(html("b", {}, "Download"));
  byId("result").hidden = false;
  byId("lists").scrollTop = 0;
  turnTo(0);
}

export function clear() {
  for (const link of byId("downloads").querySelectorAll("a")) URL.revokeObjectURL(link.href);
  byId("downloads").replaceChildren();
  byId("result").hidden = true;
}

export function summary(view) {
  const items = view.pages.flatMap((page) => [...page.doubtful, ...page.sure]);
  const count = (kind) => items.filter((item) => item.kind === kind).length;
  const doubtful = view.pages.flatMap((page) => page.doubtful).length;
  const found = [counted(count("pair"), "pair"), counted(count("tick"), "tick box", "tick boxes")].join(", ");
  const where = counted(view.pages.length, "page");
  const review = view.record?.review.length ? " The fields need checking." : "";
  return `${found} and ${counted(count("table"), "table")} on ${where}; ${doubtful || "none"} doubtful.${review}`;
}

function title(page, index) {
  const doubts = page.doubtful.length ? `, ${page.doubtful.length} doubtful` : "";
  return `${page.name || `Page ${page.number}`} (${index + 1} of ${pages.length}${doubts})`;
}

function turnTo(index) {
  const page = pages[index];
  if (!page) return;
  const marks = [];
  const rows = (items, doubtful) =>
    items.map((item) => {
      const [row, drawn] = [itemRow(item), mark(item, doubtful)];
      marks.push(drawn);
      tie(row, drawn);
      return row;
    });
  const sure = Object.entries(KINDS).map(([kind, name]) => [name, rows(page.sure.filter((item) => item.kind === kind))]);
  const cards = [["Doubtful: check these first", rows(page.doubtful, true), "doubtful"], ...sure]
    .filter(([, own]) => own.length)
    .map(([name, own, kind]) => card(name, list(own), kind));
  if (!cards.length) cards.push(card("No pairs or tables were found on this page"));
  byId("items").replaceChildren(...cards);
  byId("lists").scrollTop = Math.min(byId("lists").scrollTop, byId("fields").offsetHeight);
  byId("picture").replaceChildren(picture(page, marks));
  byId("picture").scrollTop = 0;
  byId("page").selectedIndex = index;
  byId("previous").ariaDisabled = index === 0;
  byId("next").ariaDisabled = index === pages.length - 1;
}

// The row under the pointer or the focus lights its mark, and a click on a mark finds its row.
function tie(row, drawn) {
  for (const [event, kind, on] of [
    ["focusin", "chosen", true],
    ["focusout", "chosen", false],
    ["pointerenter", "near", true],
    ["pointerleave", "near", false],
  ]) {
    row.addEventListener(event, () => drawn.classList.toggle(kind, on));
  }
  row.addEventListener("focusin", () => reveal(drawn, byId("picture")));
  drawn.addEventListener("click", () => row.focus());
}

function recordCard(record) {
  const rows = Object.entries(record.fields).map(([name, found]) => {
    const row = fieldRow(name, found);
    if (!found) return row;
    const drawn = svg("g", { class: "mark chosen field" }, box(found.box, "value"));
    row.addEventListener("focusin", () => {
      const index = pages.findIndex((page) => page.number === found.page);
      if (index !== byId("page").selectedIndex) turnTo(index);
      byId("picture").firstChild.append(drawn);
      reveal(drawn, byId("picture"));
    });
    row.addEventListener("focusout", () => drawn.remove());
    return row;
  });
  const tables = Object.entries(record.tables).flatMap(([name, own]) => [
    html("h3", {}, `${name}: ${counted(own.length, "row")}`),
    own.length && table(Object.keys(own[0]), own.map(Object.values)),
  ]);
  const review = record.review.length && html("ul", { class: "review" }, record.review.map((why) => html("li", {}, why)));
  return card("Fields", [review, list(rows), ...tables]);
}

function downloads(name, kind, files) {
  const stem = name.replace(/\.[^.]*$/, "") + (kind === "fields" ? "-fields" : "-pairs");
  const links = ["csv", "xlsx", "json"].map((format) => {
    const bytes = Uint8Array.from(atob(files[format]), (character) => character.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    const label = `Download ${FILES[kind].toLowerCase()} as ${format.toUpperCase()}`;
    return html("a", { href, download: `${stem}.${format}`, "aria-label": label }, format.toUpperCase());
  });
  return html("p", {}, html("span", {}, FILES[kind]), links);
}

byId("page").addEventListener("change", () => turnTo(byId("page").selectedIndex));
byId("previous").addEventListener("click", () => turnTo(byId("page").selectedIndex - 1));
byId("next").addEventListener("click", () => turnTo(byId("page").selectedIndex + 1));
