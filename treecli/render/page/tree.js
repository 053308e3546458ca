// The tree's frame. It is an ordinary scrolling element, so that swipes, pinches and the wheel do what they do elsewhere.
const [READABLE, LEAST_FIT, LEAST_ZOOM, MOST_ZOOM] = [0.85, 0.55, 0.4, 3];
const MOST_DRAWN = 400; // Of a larger tree, only what is near the window gets elements.
const MOST_AT_FIRST = 70;
const view = { nodes: [], chosen: null, layout: null, zoom: 1, isDown: true };
const frame = byId("tree");

function addNode(node) {
  const { size, slot: [left, top, width, height] } = node;
  const name = `${node.condition || "All rows"}: ${[node.title, ...node.lines].join(", ")}${node.cut ? " (removed)" : ""}`;
  const attributes = { id: `node${node.index}`, role: "treeitem", title: name, "aria-label": name, "aria-level": node.depth + 1 };
  const item = add(byId("nodes"), "div", "", { ...attributes, "data-index": node.index });
  const place = (element, x, y, ...sizes) => {
    element.style.cssText += `left: ${x}px; top: ${y}px;` + (sizes.length ? `width: ${sizes[0]}px; height: ${sizes[1]}px` : "");
    return element;
  };
  place(item, left, top, width, height);
  item.classList.toggle("cut", node.cut);
  item.classList.toggle("absent", node.cut || node.isEmpty);
  item.classList.toggle("match", node.isMatch);
  const centred = (own, room) => (room - own) / 2;
  const [x, y] = view.isDown ? [centred(size.width, width), node.labelLength] : [node.labelLength, centred(size.height, height)];
  const labelPlace = view.isDown ? [centred(size.labelWidth, width), 0] : [LABEL_GAP, centred(size.labelHeight, height)];
  place(add(item, "div", size.label, { class: "label" }), ...labelPlace, size.labelWidth, size.labelHeight);
  item.append(" "); // These spaces take no room, but keep the words apart for voice control.
  const box = place(add(item, "div", "", { class: "frame" }), x, y, size.width, size.height);
  if (node.isLeaf) tint(box, ...node.tint);
  add(box, "b", size.title).after(" ");
  if (node.bar.length) {
    let end = 0;
    const parts = node.bar.map(([colour, share]) => `${colour} ${100 * end}% ${100 * (end += share)}%`);
    add(box, "span", "", { class: "bar", style: `background: linear-gradient(to right, ${parts}, var(--faint) ${100 * end}%)` });
  }
  add(box, "div", size.lines);
  if (!node.children.length) return;
  item.setAttribute("aria-expanded", !node.folded);
  const corner = view.isDown ? [width / 2, height + 6] : [width + 6, height / 2];
  place(add(item, "span", "", { class: "toggle", "aria-hidden": true }), ...corner);
}

function draw() {
  const { layout, zoom, chosen } = view;
  const stage = byId("stage").getBoundingClientRect();
  const near = (start, end, offset, room) => end * zoom + offset > -200 && start * zoom + offset < room + 200;
  const spans = (a, b) =>
    layout.shown.length <= MOST_DRAWN ||
    (near(Math.min(a[0], b[0]), Math.max(a[0] + a[2], b[0] + b[2]), stage.left, innerWidth) &&
      near(Math.min(a[1], b[1]), Math.max(a[1] + a[3], b[1] + b[3]), stage.top, innerHeight));
  byId("nodes").replaceChildren();
  byId("edges").replaceChildren();
  for (const node of layout.shown) {
    if (node === chosen || spans(node.slot, node.slot)) addNode(node);
    if (node.up && spans(node.slot, node.up.slot)) {
      const look = { "stroke-width": 1.2 + 6 * node.share, class: node.cut || node.isEmpty ? "absent" : "" };
      add(byId("edges"), "path", "", { d: node.edge, ...look });
    }
  }
  markChosen();
}

function markChosen() {
  const id = `node${view.chosen.index}`;
  frame.querySelector(".chosen")?.classList.remove("chosen");
  if (!byId(id)) addNode(view.chosen);
  byId(id).classList.add("chosen");
  frame.setAttribute("aria-activedescendant", id);
}

// On a narrow screen a tree that grows downward gets its full height, so that a swipe over it scrolls the page.
const isUnbounded = () => view.isDown && innerWidth <= 800;
const roomHeight = () => Math.max(0.8 * innerHeight, 240);

function fittingZoom({ width, height }, byHeight = !isUnbounded()) {
  return Math.min((byId("canvas").clientWidth - 4) / width, byHeight ? (roomHeight() - 4) / height : Infinity);
}

function setZoom(zoom) {
  view.zoom = zoom;
  showOverview(false);
  frame.style.maxHeight = isUnbounded() ? "" : `${roomHeight()}px`;
  byId("stage").style.cssText = `width: ${view.layout.width * zoom}px; height: ${view.layout.height * zoom}px`;
  byId("scene").style.transform = `scale(${zoom})`;
}

// The point of the window that is given, or else the middle of the frame, stays where it is.
function zoomBy(factor, x, y) {
  showOverview(false);
  const [outer, before, old] = [frame.getBoundingClientRect(), byId("stage").getBoundingClientRect(), view.zoom];
  [x, y] = [x ?? outer.left + outer.width / 2, y ?? outer.top + outer.height / 2];
  setZoom(Math.min(Math.max(old * factor, LEAST_ZOOM), MOST_ZOOM));
  const [after, grown] = [byId("stage").getBoundingClientRect(), view.zoom / old];
  frame.scrollBy(after.left + (x - before.left) * grown - x, after.top + (y - before.top) * grown - y);
  draw();
}

// Scrolls the frame so that the nodes are in it. Where they cannot all be, the last is.
function reveal(...nodes) {
  for (const { slot: [left, top, width, height] } of nodes) {
    const within = (scroll, start, size, room) => Math.min(Math.max(scroll, (start + size + 20) * view.zoom - room), (start - 12) * view.zoom);
    frame.scrollTo(within(frame.scrollLeft, left, width, frame.clientWidth), within(frame.scrollTop, top, height, frame.clientHeight));
  }
}

function centre({ slot: [left, top, width, height] }) {
  frame.scrollTo((left + width / 2) * view.zoom - frame.clientWidth / 2, (top + height / 2) * view.zoom - frame.clientHeight / 2);
}

function arrange(zoom = view.zoom) {
  view.layout = layOut(view.nodes[0], view.isDown);
  const hiding = pathTo(view.chosen).find((node) => node.folded);
  if (hiding && hiding !== view.chosen) choose(hiding);
  setZoom(zoom);
}

// The tree is made as large as fits, but never too small to read.
function refit() {
  arrange();
  setZoom(Math.min(Math.max(fittingZoom(view.layout), READABLE), 1.15));
  centre(view.chosen);
  draw();
}

function fitWhole() {
  const zoom = Math.min(fittingZoom(view.layout), 1.15);
  if (zoom < LEAST_FIT) return showOverview(true);
  setZoom(zoom);
  draw();
}

function fold(node, folded) {
  const before = node.slot;
  node.folded = folded && node.children.length > 0;
  const [left, top] = [frame.scrollLeft, frame.scrollTop];
  arrange();
  frame.scrollTo(left + (node.slot[0] - before[0]) * view.zoom, top + (node.slot[1] - before[1]) * view.zoom);
  reveal(node, ...shownChildren(node).toReversed(), ...(fitsWithChild(node) ? [node] : []));
  draw();
}

function fitsWithChild(node) {
  const [own, first] = [node.slot, shownChildren(node)[0]?.slot ?? node.slot];
  return (own[0] + own[2] - first[0]) * view.zoom < frame.clientWidth && (own[1] + own[3] - first[1]) * view.zoom < frame.clientHeight;
}

function pathTo(node) {
  const path = [];
  for (let step = node; step; step = step.up) path.push(step);
  return path.reverse();
}

function goTo(node) {
  for (const step of pathTo(node).slice(0, -1)) step.folded = false;
  choose(node);
  arrange(Math.max(view.zoom, READABLE));
  centre(node);
  draw();
}

// The nodes with most rows are opened for as long as the tree stays in its frame. A small tree may be taller than that.
function foldAtFirst(depth) {
  const [root] = view.nodes;
  for (const node of view.nodes) node.folded = node.children.length > 0 && node.depth >= (depth ?? 1);
  if (depth !== null) return;
  const isSmall = view.nodes.length <= 25 && view.isDown;
  const waiting = [...root.children];
  for (let tries = 0; waiting.length && tries < MOST_AT_FIRST; ) {
    const node = waiting.sort((a, b) => b.cut - a.cut || a.share - b.share).pop();
    if (!node.folded || node.children.length > MOST_AT_FIRST) continue;
    tries++;
    node.folded = false;
    const layout = layOut(root, view.isDown);
    node.folded = layout.shown.length > MOST_AT_FIRST || fittingZoom(layout, !isSmall && !isUnbounded()) < READABLE;
    waiting.push(...shownChildren(node));
  }
}
