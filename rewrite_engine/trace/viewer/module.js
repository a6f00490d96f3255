// The whole module at any step. Each line leads to the history of its op.

const isOutput = (step) => step === lastStep && outputLines.size > 0;
/** The output is numbered as it was printed. At any other step an op has the line of the input that it comes from. */
const lineNumber = (line) => line.name && (isOutput(state.step) ? outputLines.get(line.op) : line.from);

const moduleRows = new Rows($("#text"), 19, (line) => {
  const { step } = state,
    isFailed = line.name && line.op === data.failedOp && step === lastStep;
  const text = element("span", "text", "  ".repeat(line.depth), ...highlighted(line.text));
  const blame = element("span", "blame", line.name && line.born ? `#${line.born}` : "");
  blame.title = "The last firing that changed this op";
  const row = element(
    "div",
    `line ${isFailed ? "erased" : line.born === step && step ? "built" : ""}`,
    element("span", "number", lineNumber(line) ?? ""),
    blame,
    element("span", "place", placeOf(line)),
    text,
  );
  leadsToHistory(row, line, step);
  return row;
});

const moduleAt = whenChanged((step) => {
  const shown = lines.filter((line) => present(line, step) && !line.quiet);
  const widest = shown.reduce((most, line) => Math.max(most, line.text.length + 2 * line.depth), 0);
  $("#text").style.setProperty("--columns", `${widest}ch`);
  return shown;
});

function selectLine(index, middle) {
  const shown = moduleAt(state.step),
    selected = clamp(index, 0, shown.length - 1);
  moduleRows.show(shown, selected, middle);
  $("#within").textContent = shown.length ? functionOf(opAt(shown[selected].op, state.step), state.step) : "";
}

/** Select the op whose history is open if it was picked at this step, and otherwise the place of the step's change. */
const drawModule = whenChanged((step, op, at) => {
  const shown = moduleAt(step),
    firing = firingAt(step);
  const target = (at === step && opAt(op, step)) || (firing && rootOf(firing));
  const isKept = op < 0 && moduleRows.items === shown;
  if (moduleRows.items !== shown) $("#found").textContent = "";
  const place = (target && opAt(target.op, step)) ?? target;
  selectLine(isKept ? moduleRows.selected : place ? leading(shown, (line) => line.index < place.index) : 0, true);
  // Only a narrow window scrolls. There the history would cover its own op.
  if (op >= 0 && at === step) scrollTo(0, $("#module").offsetTop);
  $("#scrub").value = step;
  $("#numbering").textContent =
    `Numbered by the ${isOutput(step) ? "output" : "input"}. Choose an op to see what made it.`;
});

function moduleTitle(step) {
  if (isOutput(step)) return "Output";
  if (data.error && step === data.total) return "Where the run failed";
  return step ? "Module" : "Input";
}

function drawModuleTitle(step) {
  const parts = [step && `after step ${numeral(step)}`, firingAt(step)?.rule.name];
  $("h1").textContent = moduleTitle(step);
  $("#where").textContent = parts.filter(Boolean).join(" · ");
}

/** Select the next line that the query finds, in the direction `by`. With 0 the selected one may stay. */
function findLine(by) {
  const test = lineTest($("#find").value, lineNumber),
    { items, selected } = moduleRows;
  const hits = [...items.keys()].filter((index) => test(items[index]));
  const next = leading(hits, (index) => index < selected + (by > 0)) - (by < 0);
  const hit = (next + hits.length) % hits.length;
  $("#found").textContent = hits.length ? `${numeral(hit + 1)} of ${numeral(hits.length)}` : $("#find").value && "none";
  if (hits.length) selectLine(hits[hit], true);
}

function startModule() {
  Object.assign($("#scrub"), { min: data.first, max: lastStep });
  $("#scrub").oninput = ({ target }) => go({ step: Number(target.value) }, "scrub");
  $("#find").oninput = () => findLine(0);
  $("#text").style.setProperty("--blame", `${String(lastStep).length + 3}ch`);
  $("#text").classList.toggle("placed", data.places?.length > 1);
}
