"use strict";
const content = JSON.parse(document.getElementById("content").textContent);
const boxes = content.boxes;
const [CHARACTER, HEIGHT, ROW, GAP, LONGEST, FIRST_SHOWN] = [7.3, 42, 50, 36, 48, 24];
const byId = (id) => document.getElementById(id);
const camera = { x: 0, y: 0, zoom: 1 };
let chosen = boxes[0];
let visible = [];

function add(parent, tag, text, attributes = {}) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  element.textContent = text ?? "";
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function addTable(parent, [heading, ...rows]) {
  const table = add(add(parent, "div", "", { class: "scroll" }), "table");
  const addRow = (cells, tag) => {
    const row = add(table, "tr");
    for (const cell of cells) add(row, tag, cell);
    return row;
  };
  addRow(heading, "th");
  return rows.map((cells) => addRow(cells, "td"));
}

const shortened = (text) => (text.length > LONGEST ? text.slice(0, LONGEST - 1) + "…" : text);
// Characters of East Asian scripts take two cells.
const cells = (text) => shortened(text).length + (shortened(text).match(/[\u2e80-\uffef]/g) ?? []).length;

function layOut() {
  // Boxes come parents first, so no pass needs recursion.
  for (const box of boxes) box.shown = !box.up || (box.up.shown && !box.up.folded);
  visible = boxes.filter((box) => box.shown);
  const widths = [];
  let row = 0;
  for (const box of visible) {
    widths[box.depth] = Math.max(widths[box.depth] ?? 0, CHARACTER * Math.max(cells(box.condition), cells(box.outcome)) + 26);
    if (box.folded || !box.children.length) box.y = ROW * row++;
  }
  for (const box of visible.toReversed()) {
    if (!box.folded && box.children.length) box.y = (box.children[0].y + box.children.at(-1).y) / 2;
  }
  for (const box of visible) {
    box.width = widths[box.depth];
    box.x = box.up ? box.up.x + box.up.width + GAP : 0;
  }
}

function draw() {
  layOut();
  const scene = byId("scene");
  scene.replaceChildren();
  const edges = visible.slice(1).map((box) => `M${box.x - GAP} ${box.up.y + HEIGHT / 2}h${GAP / 2}V${box.y + HEIGHT / 2}h${GAP / 2}`);
  add(scene, "path", "", { d: edges.join("") });
  for (const box of visible) {
    const place = { id: `box${box.index}`, transform: `translate(${box.x} ${box.y})`, "data-index": box.index };
    const group = (box.element = add(scene, "g", "", { ...place, role: "treeitem", "aria-level": box.depth + 1 }));
    group.classList.toggle("cut", box.cut);
    const fill = box.is_leaf && box.node >= 0 ? box.colour + "2e" : "white";
    add(group, "rect", "", { class: "frame", width: box.width, height: HEIGHT, fill });
    add(group, "text", shortened(box.condition), { class: "condition", x: 8, y: 15 });
    add(group, "text", shortened(box.outcome), { x: 8, y: 31 });
    let x = 0;
    for (const [fill, share] of box.bar) {
      const width = box.width * share;
      add(group, "rect", "", { x, y: HEIGHT - 5, width, height: 5, fill });
      x += width;
    }
    if (box.children.length) {
      group.setAttribute("aria-expanded", !box.folded);
      const toggle = add(group, "g", "", { class: "toggle" });
      add(toggle, "circle", "", { cx: box.width, cy: HEIGHT / 2, r: 8, fill: "white" });
      add(toggle, "text", box.folded ? "+" : "−", { x: box.width, y: HEIGHT / 2 + 4, "text-anchor": "middle" });
    }
  }
  while (!chosen.shown) chosen = chosen.up;
  choose(chosen);
}

function choose(box) {
  chosen.element?.classList.remove("chosen");
  chosen = box;
  box.element.classList.add("chosen");
  byId("tree").setAttribute("aria-activedescendant", box.element.id);
  const details = byId("details");
  details.replaceChildren();
  const conditions = [];
  for (let step = box; step.up; step = step.up) conditions.unshift(step.condition);
  add(details, "h2", `${conditions.length ? `IF ${conditions.join(" AND ")} THEN` : "All rows:"} ${box.outcome}`, { id: "rule" });
  if (box.details) {
    addTable(details, box.details).forEach((row, place) => {
      row.firstChild.prepend(add(row, "span", "", { class: "swatch", style: `background: ${box.bar[place][0]}` }));
    });
  }
  for (const note of box.notes ?? []) add(details, "p", note);
  if (box.cut) add(details, "p", "This branch is not in the final tree.");
  if (box.candidates) addTable(details, box.candidates);
  for (const definition of box.definitions ?? []) add(details, "p", definition);
  if (content.rows) highlightRows(box);
}

function highlightRows(box) {
  const { elements, of } = content.rows;
  const stops = box.cut ? content.rows.grown_stops : content.rows.stops;
  const reaches = (stop) => box.span[0] <= stop && stop <= box.span[1];
  const reached = elements.filter((row, place) => row.classList.toggle("reached", stops[place].some(reaches)));
  const among = of > elements.length ? `the first ${elements.length} of ${of}` : of;
  byId("reaching").textContent = `${reached.length} of ${among} rows reach this node`;
  if (reached.length) reached[0].closest(".scroll").scrollTop = reached[0].offsetTop - 60;
}

function aim(x, y, zoom) {
  Object.assign(camera, { x, y, zoom });
  byId("scene").setAttribute("transform", `translate(${x} ${y}) scale(${zoom})`);
}

function zoomAt(x, y, factor) {
  const zoom = Math.min(Math.max(camera.zoom * factor, 0.002), 4);
  aim(x - ((x - camera.x) * zoom) / camera.zoom, y - ((y - camera.y) * zoom) / camera.zoom, zoom);
}

function fit(least = 0) {
  const [frame, scene] = [byId("tree").getBoundingClientRect(), byId("scene").getBBox()];
  const zoom = Math.max(Math.min((frame.width - 24) / scene.width, (frame.height - 24) / scene.height, 1.2), least);
  const fits = scene.height * zoom <= frame.height;
  aim(12, frame.height / 2 - (fits ? scene.height / 2 : boxes[0].y) * zoom, zoom);
}

function reveal(box) {
  const frame = byId("tree").getBoundingClientRect();
  const within = (offset, start, size, room) => Math.max(Math.min(offset, room - 16 - (start + size) * camera.zoom), 12 - start * camera.zoom);
  aim(within(camera.x, box.x, box.width, frame.width), within(camera.y, box.y, HEIGHT, frame.height), camera.zoom);
}

function fold(box, folded) {
  const before = box.y;
  box.folded = folded && box.children.length > 0;
  draw();
  aim(camera.x, camera.y + (before - box.y) * camera.zoom, camera.zoom);
}

function onKey(event) {
  const level = visible.filter((box) => box.depth === chosen.depth);
  const { width, height } = byId("tree").getBoundingClientRect();
  const action = {
    ArrowUp: () => choose(level[level.indexOf(chosen) - 1] ?? chosen),
    ArrowDown: () => choose(level[level.indexOf(chosen) + 1] ?? chosen),
    ArrowLeft: () => choose(chosen.up ?? chosen),
    ArrowRight: () => (chosen.folded ? fold(chosen, false) : choose(chosen.children[0] ?? chosen)),
    Home: () => choose(boxes[0]),
    Enter: () => fold(chosen, !chosen.folded),
    "+": () => zoomAt(width / 2, height / 2, 1.25),
    "-": () => zoomAt(width / 2, height / 2, 0.8),
  }[{ " ": "Enter", "=": "+" }[event.key] ?? event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
  reveal(chosen);
}

function listen() {
  const tree = byId("tree");
  let dragged = 0;
  tree.addEventListener("keydown", onKey);
  tree.addEventListener("pointerdown", () => (dragged = 0));
  tree.addEventListener("pointermove", (event) => {
    if (!event.buttons) return;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    aim(camera.x + event.movementX, camera.y + event.movementY, camera.zoom);
  });
  tree.addEventListener("wheel", (event) => {
    event.preventDefault();
    const frame = tree.getBoundingClientRect();
    zoomAt(event.clientX - frame.left, event.clientY - frame.top, Math.exp(-event.deltaY / 400));
  });
  tree.addEventListener("click", (event) => {
    const box = boxes[event.target.closest("[data-index]")?.dataset.index];
    if (!box || dragged > 4) return;
    choose(box);
    if (event.target.closest(".toggle")) fold(box, !box.folded);
  });
  for (const [id, folded] of [["unfold-all", false], ["fold-all", true]]) {
    byId(id).addEventListener("click", () => {
      for (const box of boxes) box.folded = folded && box.depth > 0 && box.children.length > 0;
      draw();
      fit(0.6);
    });
  }
  byId("fit").addEventListener("click", () => fit());
}

function link() {
  const perLevel = [];
  boxes.forEach((box, index) => {
    const up = boxes[box.parent];
    Object.assign(box, { index, up, cut: Boolean(box.cut), children: [] });
    up?.children.push(box);
    perLevel[box.depth] = (perLevel[box.depth] ?? 0) + 1;
  });
  let [depth, shown] = [1, 1 + (perLevel[1] ?? 0)];
  while (shown + perLevel[depth + 1] <= FIRST_SHOWN) shown += perLevel[++depth];
  for (const box of boxes) box.folded = box.depth >= depth && box.children.length > 0;
}

document.title = byId("title").textContent = content.title;
for (const [title, rows] of content.tables) {
  add(byId("tables"), "h2", title);
  addTable(byId("tables"), rows);
}
byId("explorer").hidden = !boxes.length;
if (boxes.length) {
  link();
  if (content.rows) {
    add(byId("rows"), "h2", "", { id: "reaching" });
    content.rows.elements = addTable(byId("rows"), content.rows.cells);
  }
  listen();
  draw();
  fit(0.6);
}
