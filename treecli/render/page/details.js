// What is said of the chosen node: its rule and figures in the panel, and the rows that reach it.
let rowList = null;

// A node has a `merged` condition if its attribute was tested further up, so the last for each attribute holds.
function conditionsOf(node) {
  const merged = new Map(pathTo(node).slice(1).map((step) => [step.attribute, step.merged ?? step.condition]));
  const bracketed = (text) => (merged.size > 1 && text.endsWith(" or missing") ? `(${text})` : text);
  return [...merged.values()].map(bracketed).join(" AND ");
}

function choose(node) {
  view.chosen = node;
  const [panel, conditions] = [byId("details"), conditionsOf(node)];
  panel.replaceChildren();
  const outcome = node.isLeaf || node.isEmpty ? `THEN ${node.prediction}` : `THEN test ${node.title}`;
  add(panel, "h3", conditions ? `IF ${conditions} ${outcome}` : "All rows", { id: "rule" });
  add(panel, "p", node.isEmpty ? "No training row took this branch, so it predicts as its parent would." : node.lines.join("; "));
  if (node.cut) add(panel, "p", "This branch is not in the final tree.");
  if (node.details) {
    const { rows } = addTable(panel, "Figures", node.details).tBodies[0];
    if (content.tree.key.swatches.length) node.bar.forEach(([colour], place) => addSwatch(rows[place].firstChild.firstChild, colour));
  }
  if (node.definition) add(panel, "pre", node.definition.join("\n"));
  for (const note of node.notes ?? []) add(panel, "p", note);
  if (node.candidates) addTable(panel, "Candidate tests", node.candidates);
  for (const note of node.definitions ?? []) add(panel, "p", note, { class: "note" });
  panel.scrollTop = 0;
  if (content.rows) listRows(node);
}

// Returns how much of each listed row reaches a node. A row stops in several places where a tested value is missing,
// and wherever some of it leaves the node's path, the rest goes on with the share of the path's branch.
function sharesAt(node) {
  const { parents, shares, stops } = content.rows.routes[Number(node.cut)];
  const path = [node.isEmpty ? node.up.id : node.id];
  while (path.at(-1)) path.push(parents[path.at(-1)]);
  const forks = new Int32Array(parents.length).fill(-1); // For each node, its nearest ancestor's place on the path.
  path.forEach((id, place) => (forks[id] = place));
  parents.forEach((parent, id) => forks[id] < 0 && (forks[id] = forks[parent]));
  return stops.map((own) => {
    if (node.isEmpty ? !own.includes(path[0]) : !own.some((stop) => !forks[stop])) return 0;
    return [...new Set(own.map((stop) => forks[stop]))].reduce((share, fork) => (fork ? share * shares[path[fork - 1]] : share), 1);
  });
}

function listRows(node) {
  const { cells: [heading, ...cells], total, source, routes } = content.rows;
  const isShared = routes.some(({ stops }) => stops.some((own) => own.length > 1));
  if (!rowList) {
    add(byId("rows"), "h2", "Rows at the chosen node");
    add(byId("rows"), "p", "", { id: "reaching" });
    const columns = isShared ? [heading[0], "Share here", ...heading.slice(1)] : heading;
    rowList = new List(byId("rows"), "Rows", columns, [], (element) => element.classList.add("reached"));
  }
  const reaching = sharesAt(node).flatMap((share, place) => (share ? [{ share, cells: cells[place] }] : []));
  const figure = (share) => (share < 0.005 ? "<0.01" : String(Number(share.toFixed(2))));
  const partial = reaching.filter(({ share }) => share < 1).length;
  let text = `${node.reached.toLocaleString("en")} of the ${counted(total, "row")} of ${source} ${node.reached === 1 ? "reaches" : "reach"} this node`;
  if (reaching.length < node.reached) text += `, and the page holds ${reaching.length.toLocaleString("en")} of those`;
  else if (partial) {
    const sum = reaching.reduce((all, { share }) => all + share, 0);
    text += `, ${partial} of them only in part because a tested value is missing. Together they count as ${figure(sum)}`;
  }
  byId("reaching").textContent = `${text}. ${content.tree.whose}`;
  if (isShared) for (const row of reaching) row.cells = [row.cells[0], figure(row.share), ...row.cells.slice(1)];
  rowList.show(reaching);
}
