// Elements and tables. Users' text is only ever set as text.
const content = JSON.parse(document.getElementById("content").textContent);
const byId = (id) => document.getElementById(id);
const PAGE_OF_ROWS = 50;

function add(parent, tag, text = "", attributes = {}) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const counted = (count, noun, plural = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

function tint(element, colour, share) {
  element.classList.add("tinted");
  element.style.setProperty("--colour", colour);
  element.style.setProperty("--tint", `${100 * share}%`);
}

function addSwatch(element, colour) {
  element.prepend(add(element, "span", "", { class: "swatch", style: `--colour: ${colour}` }));
}

// The first cell of a row is its heading. `words` lists the columns of sentences, which wrap.
function addRow(parent, cells, isHeading, words = []) {
  const row = add(parent, "tr");
  cells.forEach((text, column) => {
    const scope = isHeading ? "col" : column ? "" : "row";
    const cell = scope && text ? add(row, "th", "", { scope }) : add(row, "td");
    if (scope) add(cell, "span", text);
    else cell.textContent = text;
    if (words.includes(column)) cell.className = "words";
  });
  return row;
}

function addTable(parent, name, [heading, ...rows], words = []) {
  const table = add(add(parent, "div", "", { class: "scroll", tabindex: 0, role: "group", "aria-label": name }), "table");
  if (heading.some(Boolean)) addRow(add(table, "thead"), heading, true, words);
  const body = add(table, "tbody");
  for (const cells of rows) addRow(body, cells, false, words);
  return table;
}

// Figures sort by value, whatever their signs and separators, and come before words.
const collator = new Intl.Collator("en", { numeric: true });
function sorted(rows, column, sign) {
  const keyed = rows.map((row) => [Number(row.cells[column].replace(/^[<>]|[,%]/g, "") || NaN), row]);
  keyed.sort(([a, first], [b, second]) => {
    if (isNaN(a) !== isNaN(b)) return isNaN(a) - isNaN(b);
    return sign * (isNaN(a) ? collator.compare(first.cells[column], second.cells[column]) : a - b);
  });
  return keyed.map(([, row]) => row);
}

// A table that can be sorted, and that makes elements only for the rows that have been asked for.
// Each row is an object with `cells`, which `decorate` gets along with its element.
class List {
  constructor(parent, name, heading, words = [], decorate = () => {}) {
    Object.assign(this, { words, decorate, rows: [], order: null, table: addTable(parent, name, [heading], words) });
    this.more = add(parent, "button");
    this.more.onclick = () => this.extend(10 * PAGE_OF_ROWS);
    const cells = [...this.table.tHead.rows[0].cells];
    cells.forEach((cell, column) => {
      if (!heading[column]) return;
      cell.replaceChildren();
      add(cell, "button", heading[column], { title: "Sort" }).onclick = () => {
        const sign = cell.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        for (const other of cells) other.removeAttribute("aria-sort");
        cell.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        this.order = [column, sign];
        this.show(this.rows);
      };
    });
  }

  show(rows) {
    this.rows = this.order ? sorted(rows, ...this.order) : rows;
    this.table.tBodies[0].replaceChildren();
    this.table.parentElement.scrollTop = 0;
    this.extend(PAGE_OF_ROWS);
  }

  extend(count) {
    const body = this.table.tBodies[0];
    for (const row of this.rows.slice(body.rows.length, body.rows.length + count)) {
      this.decorate(addRow(body, row.cells, false, this.words), row);
    }
    const left = this.rows.length - body.rows.length;
    this.more.hidden = !left;
    this.more.textContent = `Show more (${left.toLocaleString("en")} left)`;
  }
}

// A query that is the whole of some item's name finds only those, so that a class called A can be looked for.
function matching(items, query, namesOf, textOf) {
  const wanted = query.trim().toLowerCase();
  const named = items.filter((item) => namesOf(item).some((name) => name.toLowerCase() === wanted));
  return wanted && named.length ? named : items.filter((item) => textOf(item).toLowerCase().includes(wanted));
}

// Returns the box to type in.
function addFilteredList(parent, { title, words }, heading, rows, decorate) {
  const filter = add(parent, "input", "", { type: "search", "aria-label": `Filter: ${title}`, placeholder: "Filter" });
  const status = add(parent, "span", "", { role: "status" });
  const list = new List(parent, title, heading, words, decorate);
  filter.oninput = () => {
    list.show(matching(rows, filter.value, (row) => row.cells, (row) => row.cells.join("\n")));
    status.textContent = filter.value ? ` ${list.rows.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}` : "";
  };
  list.show(rows);
  return filter;
}

function addMatrix(parent, section) {
  const table = addTable(parent, section.title, section.rows);
  const counts = section.rows.slice(1).map((cells) => cells.slice(1).map(Number));
  const mistakes = counts.flatMap((row, actual) => row.filter((count, predicted) => count && predicted !== actual));
  const worst = mistakes.reduce((a, b) => Math.max(a, b), 0);
  table.classList.add("matrix");
  table.classList.toggle("turned", counts.length > 4 && section.rows[0].some((name) => name.length > 3));
  counts.forEach((row, actual) => {
    const total = row.reduce((a, b) => a + b) || 1;
    row.forEach((count, predicted) => {
      const cell = table.tBodies[0].rows[actual].cells[predicted + 1];
      cell.title = `${section.rows[0][actual + 1]} predicted as ${section.rows[0][predicted + 1]}`;
      if (!count && actual !== predicted) return void (cell.textContent = "·");
      cell.classList.add(actual === predicted ? "right" : "wrong");
      cell.classList.toggle("large", actual !== predicted && count >= worst / 2);
      tint(cell, `var(--${actual === predicted ? "right" : "wrong"})`, 0.1 + 0.4 * (count / (actual === predicted ? total : worst)));
    });
  });
}

function addBars(parent, { title, rows, lengths, colours }) {
  const table = addTable(parent, title, rows.map((cells) => [...cells, ""]));
  [...table.tBodies[0].rows].forEach((row, place) => {
    add(row.lastChild, "span", "", { class: "meter", style: `width: ${120 * lengths[place]}px; --colour: ${colours[0]}` });
  });
}

function addRules(parent, section) {
  const [heading, ...cells] = section.rows;
  const rows = cells.map((own, place) => ({ cells: own, colour: section.colours[place] }));
  parent.classList.add("wide");
  addFilteredList(parent, section, heading, rows, (element, { colour }) => colour && addSwatch(element.cells[2], colour));
}

function addSection(parent, section) {
  const element = add(parent, "section");
  const addPlain = () => addTable(element, section.title, section.rows, section.words);
  add(element, "h2", section.title);
  ({ table: addPlain, matrix: addMatrix, bars: addBars, list: addRules, text: () => {} })[section.kind](element, section);
  for (const note of section.notes) add(element, "p", note, { class: section.kind === "text" ? "" : "note" });
  if (section.kind === "text") element.classList.add("wide");
}
