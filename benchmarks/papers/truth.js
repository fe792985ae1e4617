// Gives a paper's record for expected.json, from these attributes of its HTML:
//   k, v  a key and a value; the page's nth `k` belongs to its nth `v`
//   w     a further value of the `k` in its row, which counts neither way
//   c     each line with a colon is a key and its value
//   n     the first line is a key, and the other lines are its value
//   p     on a table or a row: the cells that hold text are key, value, key, value
//   h     on a table: rows of keys, each with a row of values beneath
//   o     on any of these, or around them: a careful person could go either way
//   t     a table of line items, or with `t=summary` another table. Rows with `p` or `x` lie outside
//   f     named fields: `f=number` is the text as printed, `f="total=93.50 currency=USD"` gives the values
// A label around a checkbox is a tick.
() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const squeeze = (text) => text.replace(/\s+/g, " ").trim();
  const text = (element) => squeeze(element.innerText);
  const lines = (element) => element.innerText.split("\n").map(squeeze).filter(Boolean);
  const inTwos = (items) => items.flatMap((item, i) => (i % 2 ? [[items[i - 1], item]] : []));
  const record = { page: 1, pairs: [], ticks: [], tables: [], optional: [], fields: {} };
  const add = (element, key, value) => key && value && record[element.closest("[o]") ? "optional" : "pairs"].push([key, value]);

  const keys = all("[k]"), values = all("[v]");
  if (keys.length !== values.length) throw new Error(`${location}: ${keys.length} keys, but ${values.length} values`);
  keys.forEach((key, i) => add(key, text(key), text(values[i])));
  for (const cell of all("[w]")) record.optional.push([text(all("[k]", cell.parentElement)[0]), text(cell)]);
  for (const block of all("[c]"))
    for (const parts of lines(block).map((line) => line.match(/^(.+?[:：])\s*(.+)$/)))
      if (parts) add(block, parts[1], parts[2]);
  for (const block of all("[n]")) add(block, lines(block)[0], lines(block).slice(1).join(" "));
  for (const row of all("tr[p], table[p] > * > tr:not([x])"))
    for (const [key, value] of inTwos([...row.cells].filter((cell) => !["", ":"].includes(text(cell)))))
      add(key, text(key), text(value));
  for (const table of all("table[h]"))
    for (const [above, below] of inTwos([...table.rows]))
      [...above.cells].forEach((key, i) => add(key, text(key), text(below.cells[i])));

  for (const label of all("label")) record.ticks.push([text(label), label.control.checked]);

  for (const table of all("table[t]")) {
    const inside = [...table.rows].filter((row) => !row.matches("[p], [x]"));
    const rows = inside.map((row) => [...row.cells].flatMap((cell) => [text(cell), ...Array(cell.colSpan - 1).fill("")]));
    const columns = all("th", inside[0]).length ? rows.shift() : rows[0].map(() => "");
    record.tables.push({ columns, rows, summary: table.getAttribute("t") === "summary" });
  }
  for (const element of all("[f]"))
    for (const [name, value] of element.getAttribute("f").split(" ").map((field) => field.split("=")))
      record.fields[name] = value ?? text(element);
  return record;
}
