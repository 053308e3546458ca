// Building the page, and answering the keyboard, the mouse and the search box.
const MOST_OPENED = 60; // A search opens the way to this many nodes. Enter goes on to the others.
const FAR_TOO_LARGE = 0.1; // This is the zoom at which it would fit.

function linkNodes(own) {
  own.forEach((node, index) => {
    const up = own[node.parent];
    Object.assign(node, { index, up, depth: up ? up.depth + 1 : 0, children: [], isMatch: false });
    Object.assign(node, { cut: Boolean(node.cut), isEmpty: node.id < 0, isLeaf: Boolean(node.leaf), prediction: node.prediction ?? node.title });
    up?.children.push(node);
  });
  return own;
}

function addKey({ title, swatches, scale, ramp }) {
  add(byId("key"), "b", title);
  for (const [colour, name] of swatches) addSwatch(add(byId("key"), "span", name), colour);
  if (!scale.length) return;
  const [element, [colour, palest, darkest]] = [add(byId("key"), "span", scale[0]), ramp];
  add(element, "span", "", { class: "ramp", style: `--colour: ${colour}; --palest: ${100 * palest}%; --darkest: ${100 * darkest}%` });
  element.append(scale[1]);
}

// Returns the list's filter.
function addLeaves(heading) {
  const section = add(byId("tables"), "section", "", { id: "leaves", class: "wide" });
  const leaves = view.nodes.filter((node) => node.isLeaf && !node.cut);
  const rows = leaves.map((node, place) => ({ node, cells: [String(place + 1), conditionsOf(node) || "always", node.prediction, ...node.leaf] }));
  add(section, "h2", "Leaves");
  return addFilteredList(section, { title: "Leaves", words: [1] }, heading, rows, (element, { node, cells }) => {
    if (content.tree.key.swatches.length) addSwatch(element.cells[2], node.tint[0]);
    element.cells[0].replaceChildren();
    add(element.cells[0], "button", cells[0], { "aria-label": `Show leaf ${cells[0]} in the tree` }).onclick = () => {
      goTo(node);
      frame.focus({ preventScroll: true });
      byId(`node${node.index}`).scrollIntoView({ block: "center" });
    };
  });
}

function listenToSearch(filter) {
  const box = byId("search");
  let matches = [];
  const visit = (place) => {
    goTo(matches[place]);
    byId("found").textContent = `${place + 1} of ${counted(matches.length, "node")}${matches.length > 1 ? "; Enter for the next" : ""}`;
  };
  box.oninput = () => {
    for (const node of matches) node.isMatch = false;
    matches = box.value.trim() ? matching(view.nodes, box.value, (node) => [node.title], (node) => `${node.title}\n${node.condition}`) : [];
    for (const node of matches) node.isMatch = true;
    for (const node of matches.slice(0, MOST_OPENED)) for (const step of pathTo(node).slice(0, -1)) step.folded = false;
    filter.value = box.value;
    filter.oninput();
    if (matches.length) return visit(0);
    byId("found").textContent = box.value.trim() ? "No node" : "";
    draw();
  };
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || !matches.length) return;
    visit((Math.max(matches.indexOf(view.chosen), event.shiftKey ? 0 : -1) + (event.shiftKey ? matches.length - 1 : 1)) % matches.length);
  };
}

function onKey(event) {
  const { chosen, layout, isDown } = view;
  const level = layout.shown.filter((node) => node.depth === chosen.depth);
  const move = (node) => node && choose(node);
  const [toParent, toChild, toPrevious, toNext] = isDown ? ["Up", "Down", "Left", "Right"] : ["Left", "Right", "Up", "Down"];
  const action = {
    [`Arrow${toParent}`]: () => move(chosen.up),
    [`Arrow${toChild}`]: () => (chosen.folded ? fold(chosen, false) : move(chosen.children[0])),
    [`Arrow${toPrevious}`]: () => move(level[level.indexOf(chosen) - 1]),
    [`Arrow${toNext}`]: () => move(level[level.indexOf(chosen) + 1]),
    Home: () => move(view.nodes[0]),
    Enter: event.target === frame && (() => fold(chosen, !chosen.folded)),
    "+": () => zoomBy(1.25),
    "=": () => zoomBy(1.25),
    "-": () => zoomBy(0.8),
  }[event.key];
  if (!action || event.target === byId("search") || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  showOverview(false);
  frame.focus({ preventScroll: true });
  action();
  markChosen();
  if (view.chosen === chosen) return;
  reveal(view.chosen);
  byId(`node${view.chosen.index}`).scrollIntoView({ block: "nearest", inline: "nearest" });
}

function listenToPointer() {
  const nodeAt = (event) => view.nodes[event.target.closest("[data-index]")?.dataset.index];
  let [dragged, last] = [0, null];
  frame.onpointerdown = (event) => {
    [dragged, last] = [0, event.pointerType === "mouse" && event.target !== frame ? event : null];
  };
  frame.onpointermove = (event) => {
    if (!last || !event.buttons) return void (last = null);
    dragged += Math.abs(last.clientX - event.clientX) + Math.abs(last.clientY - event.clientY);
    frame.scrollBy(last.clientX - event.clientX, last.clientY - event.clientY);
    last = event;
  };
  frame.onclick = (event) => {
    const node = nodeAt(event);
    if (!node || dragged > 4) return;
    choose(node);
    markChosen();
    if (event.target.closest(".toggle")) fold(node, !node.folded);
  };
  byId("blocks").onclick = (event) => {
    if (!nodeAt(event)) return;
    goTo(nodeAt(event));
    frame.focus({ preventScroll: true });
  };
  // A touchpad's pinch comes as the wheel with Ctrl.
  const onWheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomBy(Math.exp(-event.deltaY / 300), event.clientX, event.clientY);
  };
  frame.addEventListener("wheel", onWheel, { passive: false });
}

function listen() {
  const foldAll = (folded) => () => {
    for (const node of view.nodes) node.folded = folded && node.depth > 0 && node.children.length > 0;
    refit();
    // Near the root of a very large tree, the frame would hold one node and some edges.
    if (!folded && fittingZoom(view.layout) < FAR_TOO_LARGE) showOverview(true);
  };
  const turn = () => {
    view.isDown = !view.isDown;
    refit();
  };
  const buttons = { "zoom-in": () => zoomBy(1.25), "zoom-out": () => zoomBy(0.8), fit: fitWhole, turn, "unfold-all": foldAll(false), "fold-all": foldAll(true) };
  for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
  byId("canvas").onkeydown = onKey;
  addEventListener("scroll", (event) => [frame, document].includes(event.target) && view.layout.shown.length > MOST_DRAWN && draw(), true);
  let width = innerWidth;
  addEventListener("resize", () => {
    // A phone changes the height as its address bar comes and goes, and that must not undo a zoom.
    if (innerWidth !== width || !matchMedia("(pointer: coarse)").matches) frame.hidden ? fitWhole() : refit();
    width = innerWidth;
  });
  listenToPointer();
}

function addTree(tree) {
  byId("explorer").hidden = false;
  byId("about").textContent = tree.about;
  byId("caption").textContent = tree.caption;
  byId("panes").classList.toggle("explained", Boolean(tree.nodes[0].notes));
  Object.assign(view, { nodes: linkNodes(tree.nodes), isDown: tree.direction === "down" });
  addKey(tree.key);
  listenToSearch(addLeaves(tree.heading));
  choose(view.nodes[0]);
  foldAtFirst(tree.depth);
  refit();
  listen();
  frame.focus({ preventScroll: true });
}

document.title = byId("title").textContent = content.title;
for (const section of content.results) addSection(byId("results"), section);
if (content.tree) addTree(content.tree);
for (const section of content.sections) addSection(byId("tables"), section);
