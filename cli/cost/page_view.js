
// Draws the page, and answers the mouse, the keyboard and the browser's history.

const ROW_HEIGHT = 23, MOST_ROWS = 40, LEAST_WIDTH = 0.004, LIST_PAGE = 100;
const LINES_BEFORE = 3, LINES_AFTER = 12;
const VIEWS = {
  daily: { title: "Scripts with a period", unit: " a day", aside: "has a period" },
  unknown: { title: "Period not known", unit: " a run", aside: "period not known" },
  once: { title: "Run once", unit: ", once", aside: "runs once" },
  uncounted: { title: "Not counted", aside: "not counted" },
};
const MEASURES = {
  work: { title: "Members and statements", noun: "members and statements", weigh: item => item.members + item.statements },
  members: { title: "Members only", noun: "members", weigh: item => item.members },
};

const element = id => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const figure = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
const wholePercent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 }).format;
const percent = share => share > 0 && share < 0.0001 ? "<0.01%" : wholePercent(share);
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** By the measure that is shown: each view, and the names of those to choose from. */
let views, offeredViews;
const uncounted = new Set(data.uncounted);

/** What is shown. `box` is the one of `script` that was chosen, if it has any. */
const state = { measure: undefined, view: "daily", zoomed: undefined, script: undefined, box: undefined, listLength: 0 };
/** The scripts that the search finds, if there is one. */
let matches;
/** The button of each box that is drawn. */
const buttons = new Map();

const view = () => views[state.view];
const costOf = (script, name) => views[name].totals.get(script)?.cost ?? 0;
const noun = () => MEASURES[state.measure].noun;
const shareText = (script, name) => percent(costOf(script, name) / views[name].cost || 0);

function create(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

function placeOf(script) {
  const { file, line } = data.scripts[script];
  const { path, package: owner } = data.files[file];
  return `${owner ? `${owner}: ` : ""}${path}:${line}`;
}

/** The view to show a script in: this one if it costs anything here. */
function viewOf(script) {
  const names = [state.view, ...Object.keys(VIEWS)];
  return names.find(name => costOf(script, name) > 0) ?? names.find(name => views[name].totals.has(script)) ??
    "uncounted";
}

// The list.

function search() {
  const query = element("search").value.trim().toLowerCase().replaceAll("\\", "/");
  const [, file, line] = query.match(/^(.+?):(\d+)(?::\d+)?:?$/) ?? [];
  const finds = script => {
    const path = data.files[script.file].path.toLowerCase();
    // A place that was copied from `bsm check` may start above the mod.
    const isFile = text => path.includes(text) || text.endsWith(`/${path}`);
    return script.name.toLowerCase().includes(query) || (line ? script.line === Number(line) && isFile(file) : isFile(query));
  };
  matches = query ? new Set([...data.scripts.keys()].filter(index => finds(data.scripts[index]))) : undefined;
}

function listedScripts() {
  if (!matches)
    return state.view === "uncounted" ? [...uncounted.keys()] : view().ranking(element("ranking").value.split(" "));
  const order = [state.view, ...Object.keys(VIEWS)];
  return [...matches].map(script => ({ script, name: viewOf(script) }))
    .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name) || costOf(b.script, b.name) - costOf(a.script, a.name))
    .map(({ script }) => script);
}

function listRow(script) {
  const name = viewOf(script), cost = costOf(script, name);
  const isHere = name === state.view && name !== "uncounted";
  const row = create("button", { title: `${data.scripts[script].name}\n${placeOf(script)}`, onclick: () => reveal(script) },
    create("span", { className: "name" }, data.scripts[script].name),
    create("span", { className: "share" }, isHere ? shareText(script, name) : ""),
    create("small", { className: "place" }, create("bdi", {}, placeOf(script))),
    create("small", {}, isHere ? figure(cost) : VIEWS[name].aside));
  row.dataset.script = script;
  if (isHere) row.style.setProperty("--share", `${100 * cost / view().cost || 0}%`);
  return row;
}

function drawList() {
  const scripts = listedScripts();
  const rows = scripts.slice(0, state.listLength).map(listRow);
  if (scripts.length > rows.length) {
    const shown = rows.length;
    const showMore = () => {
      state.listLength += 10 * LIST_PAGE;
      drawList();
      element("list").children[shown].focus();
    };
    rows.push(create("button", { onclick: showMore }, `${figure(scripts.length - shown)} more`));
  }
  element("list").replaceChildren(...rows);
  element("ranking").disabled = Boolean(matches) || state.view === "uncounted";
  const share = matches && view().sharesWithin(matches)(view().root.frame);
  element("found").textContent = !matches ? "" : matches.size === 0 ? "Nothing has that name or place."
    : `${figure(matches.size)} found${share > 0 ? `, with ${percent(share)} of all ${noun()}` : ""}`;
  markChosen();
}

// The graph.

function addButton(properties, row, left, width) {
  const button = create("button", { tabIndex: -1, ...properties });
  Object.assign(button.style, { top: `${row * ROW_HEIGHT}px`, left: `${left * 100}%`, width: `${width * 100}%` });
  element("graph").append(button);
  return button;
}

function drawBox(box, row, left, width, within) {
  const { kind, script } = box.frame;
  const name = box.parent ? data.scripts[script].name : "all entry points";
  const button = addButton({
    className: kind,
    textContent: `${name} (${figure(box.cost)})`,
    title: box.parent ? `${name}\n${placeOf(script)}\n${shareText(script, state.view)} of all ${noun()}` : name,
    onclick: () => zoomTo(box),
    onkeydown: event => moveInGraph(event, box),
  }, row, left, width);
  button.classList.toggle("match", Boolean(matches?.has(script)));
  button.classList.toggle("faded", Boolean(within) && within(box.frame) === 0);
  buttons.set(box, button);
}

/** Gives the number of rows that the box and those beneath it reach down to. */
function drawTree(box, row, left, width, rowsLeft, within) {
  drawBox(box, row, left, width, within);
  let rows = row + 1;
  const inside = rowsLeft > 0 ? view().boxesInside(box).filter(inner => inner.cost > 0) : [];
  for (const [index, inner] of inside.entries()) {
    const innerWidth = width * inner.cost / box.cost;
    if (innerWidth < LEAST_WIDTH || (!box.parent && index >= data.top)) {
      const rest = inside.slice(index), cost = sum(rest, each => each.cost);
      const text = `${figure(rest.length)} more (${figure(cost)})`, restWidth = width * cost / box.cost;
      if (restWidth >= LEAST_WIDTH)
        addButton({ className: "more", textContent: text, title: text, onclick: () => zoomTo(inner) }, row + 1, left, restWidth);
      return Math.max(rows, row + 2);
    }
    // All beneath a match is part of its share.
    const fades = matches?.has(box.frame.script) ? undefined : within;
    rows = Math.max(rows, drawTree(inner, row + 1, left, innerWidth, rowsLeft - 1, fades));
    left += innerWidth;
  }
  return rows;
}

function drawGraph() {
  const hadFocus = element("graph").contains(document.activeElement);
  element("graph").replaceChildren();
  buttons.clear();
  const isEmpty = view().cost === 0;
  element("window").hidden = element("keys").hidden = element("legend").hidden = element("reset").hidden = isEmpty;
  element("empty").hidden = !isEmpty;
  element("empty").textContent = isEmpty ? whyEmpty() : "";
  element("reset").disabled = !state.zoomed.parent;
  if (isEmpty) return;
  const within = matches && view().sharesWithin(matches);
  const above = [];
  for (let outer = state.zoomed.parent; outer; outer = outer.parent) above.push(outer);
  above.reverse().forEach((outer, row) => drawBox(outer, row, 0, 1, within));
  element("graph").style.height = `${drawTree(state.zoomed, above.length, 0, 1, MOST_ROWS, within) * ROW_HEIGHT}px`;
  element("window").scrollTop = (above.length - 4) * ROW_HEIGHT;
  markChosen();
  if (hadFocus) buttons.get(state.zoomed).focus();
}

function whyEmpty() {
  if (state.view !== "uncounted") {
    const work = state.measure === "members" ? "scan" : "work";
    if (offeredViews.some(isWorthShowing)) return `The scripts of this view hold no ${work}.`;
    return data.errors > 0 ? `No ${work} was found in what could be read.` : `The scripts hold no ${work}, so there is no cost to show.`;
  }
  return "These scans are in no figure. No entry point is known to reach them.";
}

// The chosen script.

/** Also leaves one stop for Tab in the graph, and one in the list. */
function markChosen() {
  const stop = buttons.has(state.box) ? state.box : state.zoomed;
  for (const [box, button] of buttons) {
    button.classList.toggle("chosen", Boolean(box.parent) && box.frame.script === state.script);
    button.tabIndex = box === stop ? 0 : -1;
  }
  const rows = [...element("list").children];
  const chosen = rows.find(row => Number(row.dataset.script) === state.script);
  for (const row of rows) {
    row.ariaCurrent = row === chosen ? "true" : null;
    row.tabIndex = row === (chosen ?? rows[0]) ? 0 : -1;
  }
}

function describe(script, box) {
  if (uncounted.has(script))
    return "No entry point is known to reach this.";
  const { cost, boxes } = view().totals.get(script);
  if (cost === 0) return `It has no ${noun()} to count. ${box.frame.about}`;
  const paths = boxes > 1 ? ` This is one of ${figure(boxes)} paths to it, with ${figure(box.cost)}.` : "";
  return `${figure(cost)} ${noun()}${VIEWS[state.view].unit}, ${shareText(script, state.view)} of all. ${box.frame.about}${paths}`;
}

function choose(script, box) {
  Object.assign(state, { script, box });
  const { name, label, file, line } = data.scripts[script] ?? {};
  element("name").textContent = name ?? "";
  element("place").textContent = name === undefined ? "" : `${label} at ${placeOf(script)}`;
  element("figures").textContent = name === undefined ? "" : describe(script, box);
  const near = (data.files[file]?.lines ?? []).filter(([at]) => at >= line - LINES_BEFORE && at <= line + LINES_AFTER);
  element("source").replaceChildren(...near.flatMap(([at, text]) =>
    [create(at === line ? "mark" : "span", {}, `${String(at).padStart(6)}  ${text}`), "\n"]));
  markChosen();
}

// Moving about. The address holds the view, the zoomed box, the chosen script and the measure, so that Back works.

const isWorthShowing = name => name === "uncounted" ? uncounted.size > 0 : views[name].cost > 0;

function measureBy(measure) {
  if (measure === state.measure) return;
  Object.assign(state, { measure, listLength: 0 });
  element("measure").value = measure;
  views = weighViews(data, Object.keys(VIEWS), MEASURES[measure].weigh);
  // The first is where the page opens. A view without cost is there only for a search to lead to.
  offeredViews = [...new Set([...Object.keys(VIEWS).filter(isWorthShowing),
    ...Object.keys(VIEWS).filter(name => name === "daily" || views[name].totals.size > 0)])];
  element("view").replaceChildren(...offeredViews.map(name => new Option(VIEWS[name].title, name)));
}

function show(address) {
  const [name, path = "", chosen = "", measure] = address.split("/");
  measureBy(Object.hasOwn(MEASURES, measure) ? measure : "work");
  const before = state.view;
  state.view = element("view").value = offeredViews.includes(name) ? name : offeredViews[0];
  state.zoomed = view().boxAt(path.split(".").filter(Boolean).map(Number));
  element("summary").textContent = summary();
  if (state.listLength === 0 && view().ranking(["scan"]).length === 0) element("ranking").value = "entry";
  if (before !== state.view || state.listLength === 0) resetList();
  drawGraph();
  if (state.zoomed.parent) return choose(state.zoomed.frame.script, state.zoomed);
  const first = state.view === "uncounted" ? uncounted.keys().next().value
    : view().ranking(["scan"])[0] ?? view().ranking(["entry"])[0];
  const script = state.view === "uncounted" && chosen && uncounted.has(Number(chosen)) ? Number(chosen) : first;
  choose(script, view().widestBoxOf(script));
}

function go(name, path = [], script = "", measure = state.measure) {
  const address = `${name}/${path.join(".")}/${script}/${measure}`;
  if (location.hash !== `#${address}`) history.pushState(null, "", `#${address}`);
  show(address);
}

const zoomTo = box => go(state.view, box.path);

function reveal(script) {
  const name = viewOf(script);
  go(name, views[name].widestBoxOf(script).path, name === "uncounted" ? script : "");
  element("list").querySelector("[aria-current]")?.focus();
}

function resetList() {
  state.listLength = Math.max(1, Math.min(data.top, LIST_PAGE));
  drawList();
}

function moveInGraph(event, box) {
  if (event.altKey || event.metaKey) return;
  const drawnIn = outer => outer?.inside?.filter(inner => buttons.has(inner)) ?? [];
  const beside = drawnIn(box.parent), at = beside.indexOf(box);
  const moves = { ArrowUp: box.parent, ArrowDown: drawnIn(box)[0], ArrowLeft: beside[at - 1], ArrowRight: beside[at + 1] };
  if (!(event.key in moves)) return;
  event.preventDefault();
  const next = moves[event.key];
  buttons.get(next)?.focus();
  if (next?.parent) choose(next.frame.script, next);
}

function moveInList(event) {
  const row = event.target.closest("button");
  const moves = { ArrowUp: row?.previousSibling ?? element("search"), ArrowDown: row?.nextSibling };
  if (!(event.key in moves)) return;
  event.preventDefault();
  moves[event.key]?.focus();
}

function summary() {
  if (view().cost === 0) return "";
  const lead = { daily: "These take", unknown: "One run of each of these takes", once: "Together these take" }[state.view];
  return `${lead} about ${figure(view().cost)} ${noun()}${state.view === "daily" ? " a day" : ""}.` +
    (data.placed <= 0.99 ? ` bsm cannot tell how often ${percent(1 - data.placed)} of the scans run.` : "");
}

document.title = element("title").textContent = data.name ? `Script cost of ${data.name}` : "Script cost";
element("errors").hidden = data.errors === 0;
element("errors").textContent = `bsm check reports ${counted(data.errors, "error")}, so scripts may be missing here.`;
element("measure").append(...Object.entries(MEASURES).map(([name, { title }]) => new Option(title, name)));
element("measure").onchange = event => go(state.view, [], "", event.target.value);
element("view").onchange = event => go(event.target.value);
element("ranking").onchange = resetList;
element("reset").onclick = () => {
  zoomTo(view().root);
  buttons.get(view().root).focus();
};
element("search").oninput = () => {
  search();
  resetList();
  drawGraph();
};
element("search").onkeydown = event => {
  const first = element("list").firstChild;
  if (!first || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  first.focus();
  if (event.key === "Enter") first.click();
};
element("list").onkeydown = moveInList;
document.onkeydown = event => {
  if (event.target === element("search")) return;
  if (event.key === "Escape" && state.zoomed.parent) zoomTo(view().root);
  if (event.key === "/") {
    event.preventDefault();
    element("search").select();
  }
};
window.onpopstate = () => show(location.hash.slice(1));
show(location.hash.slice(1));
