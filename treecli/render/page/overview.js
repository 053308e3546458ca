// A tree that is too large to fit is shown as an icicle plot, where a node's width is its share of the rows.
const [LEAST_BLOCK, LEAST_LABELLED] = [3, 14]; // These are in pixels.

function showOverview(isShown) {
  frame.hidden = isShown;
  byId("overview").hidden = !isShown;
  const plot = byId("blocks");
  plot.replaceChildren();
  if (!isShown) return;
  const blocks = [{ node: view.nodes[0], left: 0, width: plot.clientWidth }];
  for (const block of blocks) {
    const children = shownChildren(block.node).filter((child) => !child.cut && child.share > 0);
    const widths = children.map((child) => (block.width * child.share) / block.node.share);
    const isTooDeep = (block.node.depth + 2) * LEAST_LABELLED > roomHeight();
    block.isEnd = isTooDeep || block.width < 2 * LEAST_BLOCK || !widths.some((width) => width >= 0.5);
    let left = block.left;
    for (const [place, width] of block.isEnd ? [] : widths.entries()) {
      if (width >= 0.5) blocks.push({ node: children[place], left, width });
      left += width;
    }
  }
  const levels = blocks.at(-1).node.depth + 1;
  const step = Math.min(roomHeight() / (levels + 1), 48);
  plot.style.height = `${step * (levels + 1)}px`;
  ruler.font = "12px system-ui, sans-serif";
  for (const { node, left, width, isEnd } of blocks) {
    const height = step * (isEnd ? levels + 1 - node.depth : 1);
    const name = isEnd ? node.prediction : node.title;
    const fits = (text, room) => ruler.measureText(text).width < room - 3;
    const across = [`${node.label}: ${name}`, name].slice(node.label ? 0 : 1).find((text) => height >= LEAST_LABELLED && fits(text, width));
    const isTurned = !across && width >= LEAST_LABELLED && fits(name, height);
    const place = `left: ${left}px; top: ${step * node.depth}px; width: ${width}px; height: ${height}px;${width < LEAST_BLOCK ? "border-right: 0;" : ""}`;
    const style = place + (isTurned ? `writing-mode: vertical-rl; line-height: ${width}px` : `line-height: ${Math.min(step, height)}px`);
    const title = `${node.condition || "All rows"}: ${[node.title, ...node.lines].join(", ")}`;
    const element = add(plot, "div", across ?? (isTurned ? name : ""), { style, title, "data-index": node.index });
    const [colour, share] = node.tint;
    tint(element, colour, isEnd && content.tree.key.swatches.length ? 0.45 : share);
    element.classList.toggle("match", node.isMatch);
    element.classList.toggle("chosen", node === view.chosen);
  }
}
