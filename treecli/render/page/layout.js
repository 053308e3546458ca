// Where the unfolded nodes go. It is the layout of render/drawing, done here because folding changes it.
const [MARGIN, SIBLING_GAP, LEVEL_GAP, LABEL_GAP, MOST_LINES] = [14, 12, 30, 3, 8];
const BREAKS = [/(?<=, )/, /(?<=[^<>=] )|(?<=\w[-_/])(?=\w)|(?<=[a-z]{2})(?=[A-Z])/, /(?!\p{M})/u];
const ruler = document.createElement("canvas").getContext("2d");
const wrappings = new Map();

// Returns the lines and their width. Very long text loses lines from its middle, since its start and end tell most.
function wrapped(text, font, room) {
  const key = `${font}\n${text}`;
  if (wrappings.has(key)) return wrappings.get(key);
  ruler.font = `${font} system-ui, sans-serif`;
  const width = (part) => ruler.measureText(part.trimEnd()).width;
  const broken = (pieces, at) => pieces.flatMap((piece) => (width(piece) > 1.25 * room ? piece.split(at) : [piece]));
  let lines = [""];
  for (const piece of BREAKS.reduce(broken, [text])) {
    if (lines.at(-1) && width(lines.at(-1) + piece) > room) lines.push("");
    lines[lines.length - 1] += piece;
  }
  if (lines.length > MOST_LINES) lines = [...lines.slice(0, MOST_LINES - 3), "…", ...lines.slice(-2)];
  lines = lines.map((line) => line.trimEnd());
  wrappings.set(key, { text: lines.join("\n"), count: text ? lines.length : 0, width: Math.max(...lines.map(width)) });
  return wrappings.get(key);
}

function measure(node) {
  const [label, title] = [wrapped(node.label, "14px", 130), wrapped(node.title, "bold 15px", 140)];
  const lines = node.lines.map((line) => wrapped(line, "13px", 140));
  return {
    label: label.text,
    title: title.text,
    lines: lines.map((line) => line.text).join("\n"),
    labelWidth: Math.ceil(label.width),
    labelHeight: 17 * label.count,
    width: Math.ceil(Math.max(title.width, ...lines.map((line) => line.width))) + 16,
    height: 18 * title.count + 16 * lines.reduce((sum, line) => sum + line.count, 0) + (node.bar.length ? 13 : 0) + 10,
  };
}

const shownChildren = (node) => (node.folded ? [] : node.children);

function unfoldedNodes(root) {
  const [found, waiting] = [[], [root]];
  while (waiting.length) {
    found.push(waiting.pop());
    for (const child of shownChildren(found.at(-1)).toReversed()) waiting.push(child);
  }
  return found;
}

// Subtrees are pushed together until they would touch. A contour has a subtree's extent on each level, from its root.
function spread(shown) {
  for (const node of shown.toReversed()) {
    const [children, contour] = [shownChildren(node), []];
    for (const child of children) {
      const clear = (most, [first], level) => (level < contour.length ? Math.max(most, contour[level][1] - first) : most);
      child.offset = child.contour.reduce(clear, 0);
      child.contour.forEach(([first, last], level) => (contour[level] = [contour[level]?.[0] ?? first + child.offset, last + child.offset]));
      child.contour = null;
    }
    const [middle, half] = [(children.at(-1)?.offset ?? 0) / 2, (node.breadth + SIBLING_GAP) / 2];
    for (const child of children) child.offset -= middle;
    node.contour = [[-half, half], ...contour.map(([first, last]) => [first - middle, last - middle])];
  }
  const [first, last] = shown[0].contour.reduce(([a, b], [c, d]) => [Math.min(a, c), Math.max(b, d)]);
  for (const node of shown) node.across = node.up ? node.up.across + node.offset : MARGIN - first;
  return last - first + 2 * MARGIN;
}

// Gives each unfolded node its `slot`, which holds its label and its frame, and the `edge` that leads to it.
function layOut(root, isDown) {
  const [shown, labels, frames] = [unfoldedNodes(root), [], []];
  for (const node of shown) {
    const { width, height, labelWidth, labelHeight } = (node.size ??= measure(node));
    node.breadth = isDown ? Math.max(width, labelWidth) : Math.max(height, labelHeight);
    [node.labelLength, node.length] = isDown ? [labelHeight + LABEL_GAP, height] : [labelWidth + 2 * LABEL_GAP, width];
    labels[node.depth] = Math.max(labels[node.depth] ?? 0, node.labelLength);
    frames[node.depth] = Math.max(frames[node.depth] ?? 0, node.length);
  }
  const [breadth, starts] = [spread(shown), [MARGIN]];
  for (let level = 1; level < frames.length; level++) starts[level] = starts[level - 1] + frames[level - 1] + LEVEL_GAP + labels[level];
  const turned = (across, along) => (isDown ? [across, along] : [along, across]);
  for (const node of shown) {
    const { up, across, depth } = node;
    const start = starts[depth] - node.labelLength;
    node.slot = [...turned(across - node.breadth / 2, start), ...turned(node.breadth, node.labelLength + node.length)];
    if (!up) continue;
    const [near, far] = [starts[depth - 1] + frames[depth - 1], starts[depth] - labels[depth]];
    const points = [[up.across, starts[depth - 1] + up.length], [up.across, near], [up.across, far], [across, near], [across, far], [across, start]];
    node.edge = points.map((point, place) => "MLC  L"[place] + turned(...point).map((length) => length.toFixed(1))).join("");
  }
  const [width, height] = turned(breadth, starts.at(-1) + frames.at(-1) + MARGIN + 4);
  return { shown, width, height };
}
