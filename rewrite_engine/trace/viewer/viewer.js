// The list of firings, and the views of the chosen one. trace/weave.py describes `data.lines`.

const ROW_HEIGHT = 42, CONTEXT = 2, MAX_DIFF_LINES = 400, WHOLE_CONTEXT = 1500, MAX_NODES = 30, MAX_USERS = 4;

const $ = (selector) => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const lines = data.lines.map(([born, died, depth, text, quiet, op, parent, from, name, results, type, operands]) => (
  { born, died: died || Infinity, depth, text, quiet, op, parent, from, name, results, type, operands }
));
const firings = data.firings.map(([step, rule, line, matched, bindings]) => (
  { step, rule: data.rules[rule], line, matched, bindings }
));

function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) groups.has(key) ? groups.get(key).push(item) : groups.set(key, [item]);
  }
  return groups;
}

const versions = grouped(lines, (line) => (line.name ? [line.op] : []));
const changes = grouped(lines, (line) => (line.name ? [line.born, line.died] : []));
const present = (line, step) => line.born <= step && step < line.died;
/** The line of an op after so many firings, if it is there. An op's lines are in the order of time. */
function opAt(op, step) {
  const all = versions.get(op) ?? [];
  let [low, high] = [0, all.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (all[middle].born <= step) low = middle;
    else high = middle;
  }
  return all[low] && present(all[low], step) ? all[low] : undefined;
}
const rootOf = (firing) => opAt(firing.matched[0], firing.step - 1);

let listed = firings;
let chosen = firings[0];

// The list holds elements only for the rows in sight.
function drawList() {
  const first = Math.max(0, Math.floor($("#list").scrollTop / ROW_HEIGHT) - 2);
  const rows = listed.slice(first, first + Math.ceil($("#list").clientHeight / ROW_HEIGHT) + 5).map((firing, index) => {
    const root = rootOf(firing);
    const row = element(
      "div",
      "row",
      element("span", "step", firing.step),
      element("b", "", firing.rule.name),
      element("small", "", `${root.name} · line ${firing.line}`),
    );
    row.style.cssText = `top:${(first + index) * ROW_HEIGHT}px;height:${ROW_HEIGHT}px`;
    row.role = "option";
    row.ariaSelected = firing === chosen;
    row.onclick = () => choose(firing);
    return row;
  });
  $("#rows").replaceChildren(...rows);
}

function searchText(firing) {
  const ops = [...firing.matched.map((op) => opAt(op, firing.step - 1)), ...(changes.get(firing.step) ?? [])];
  const texts = [firing.rule.name, ...ops.map((line) => line.text), ...Object.values(firing.bindings)];
  return texts.join("\n").toLowerCase();
}

/** `#12` is a step, `%3` is that value and not `%30`, and any other word is looked for as it is. */
function testFor(word) {
  if (/^#\d+$/.test(word)) return (firing) => firing.step === Number(word.slice(1));
  const whole = /^%\w+$/.test(word) && new RegExp(`${word}(?!\\w)`);
  return (firing) => {
    firing.text ??= searchText(firing);
    return whole ? whole.test(firing.text) : firing.text.includes(word);
  };
}

function filter() {
  const rule = $("#rules").value;
  const tests = $("#search").value.toLowerCase().split(/\s+/).filter(Boolean).map(testFor);
  listed = firings.filter((firing) => (!rule || firing.rule.name === rule) && tests.every((test) => test(firing)));
  $("#rows").style.height = `${listed.length * ROW_HEIGHT}px`;
  const all = counted(firings.length, "firing");
  $("#count").textContent = listed.length === firings.length ? all : `${listed.length.toLocaleString("en")} of ${all}`;
  choose(listed.includes(chosen) ? chosen : listed[0]);
}

function choose(firing) {
  chosen = firing;
  $("main").hidden = !firing;
  $("#empty").hidden = !!firing;
  $("#empty").textContent = firings.length ? "No firing matches the search." : "No rule fired.";
  if (firing) {
    const index = listed.indexOf(firing), list = $("#list");
    const top = index * ROW_HEIGHT;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
    $("#previous").disabled = index === 0;
    $("#next").disabled = index === listed.length - 1;
    drawRule(firing);
    drawDiff(firing);
    drawDataflow(firing);
  }
  drawList();
}

function move(by) {
  const firing = listed[Math.max(0, Math.min(listed.length - 1, listed.indexOf(chosen) + by))];
  if (firing) choose(firing);
}

function drawRule({ step, rule, line, bindings }) {
  const stage = data.stages.findLast(([, , after]) => after < step)?.[0];
  $("h1").textContent = rule.name;
  $("#where").textContent = `step ${step.toLocaleString("en")} · line ${line} of the input${stage ? ` · stage ${stage}` : ""}`;
  $("#file").textContent = rule.file ? `${rule.file.split(/[\\/]/).pop()}:${rule.line}` : "built in";
  $("#file").title = rule.file ?? "";
  $("#doc").textContent = rule.doc;
  $("#source").replaceChildren(...highlighted(rule.source ?? ""));
  const pair = ([name, text]) => [element("dt", "", ...highlighted(name)), element("dd", "", ...highlighted(text))];
  $("#bindings").replaceChildren(...Object.entries(bindings).flatMap(pair));
}

function drawDiff(firing) {
  const { step, matched } = firing, inQuiet = rootOf(firing).quiet, rows = [];
  for (const line of lines) {
    const [before, after] = [present(line, step - 1), present(line, step)];
    const isMatched = before && matched.includes(line.op);
    const marked = before !== after || isMatched;
    if ((before || after) && (!line.quiet || (marked && inQuiet))) rows.push({ line, before, after, isMatched, marked });
  }
  const whole = $("#whole").checked, shown = [];
  const reach = whole ? WHOLE_CONTEXT : CONTEXT, most = whole ? 3 * WHOLE_CONTEXT : MAX_DIFF_LINES;
  const marks = rows.flatMap((row, index) => (row.marked ? [index] : []));
  let [next, skipped] = [0, 0];
  const gap = () => skipped && shown.push(element("div", "gap", `⋯ ${counted(skipped, "line")}`));
  rows.forEach(({ line, before, after, isMatched }, index) => {
    while (marks[next] < index - reach) next++;
    if (!(marks[next] <= index + reach) || shown.length > most) return void skipped++;
    gap();
    skipped = 0;
    const [kind, sign] = !after ? ["erased", "−"] : !before ? ["built", "+"] : ["", ""];
    const text = element("span", "", ...highlighted(line.text));
    text.style.paddingLeft = `${2 * line.depth + 4}ch`;
    const cells = [(before && line.from) || "", sign].map((cell) => element("span", "", cell));
    cells[0].title = "The line of the input that this op comes from";
    shown.push(element("div", `code ${kind} ${isMatched ? "matched" : ""}`, ...cells, text));
  });
  gap();
  const diff = $("#diff");
  diff.classList.toggle("whole", whole);
  diff.replaceChildren(...shown);
  diff.scrollTop = (diff.querySelector(".erased, .built, .matched")?.offsetTop ?? 0) - (whole ? 160 : 64);
}

function drawDataflow(firing) {
  const { step, matched } = firing, root = matched[0];
  const stays = (op) => opAt(op, step - 1) && opAt(op, step);
  const isUpdated = (op) => op !== root && stays(op);
  // An op that comes or goes with its regions is drawn as one node.
  const changed = [...new Set((changes.get(step) ?? []).filter((line) => stays(line.parent)).map((line) => line.op))];
  const rewritten = changed.filter((op) => !isUpdated(op));
  const users = lines.filter((line) => present(line, step - 1) && line.operands?.includes(root)).map((line) => line.op);
  const core = [...new Set([...matched, ...rewritten])].slice(0, MAX_NODES);
  const fringe = [...new Set([...changed.filter(isUpdated), ...users])].filter((op) => !core.includes(op));
  for (const [time, id] of [[step - 1, "#before"], [step, "#after"]]) {
    const marks = (line) => {
      const change = time < step ? line.died === step && "erased" : line.born === step && "built";
      const kind = change && isUpdated(line.op) ? time === step && "updated" : change;
      return [matched.includes(line.op) && kind !== "built" && "matched", kind].filter(Boolean).join(" ");
    };
    $(id).replaceChildren(drawGraph(...around(core, fringe.slice(0, MAX_USERS), step, time, marks)));
  }
}

/** The nodes and edges at one time: the `core` ops with all their inputs, and the `fringe` ops that use any of them. */
function around(core, fringe, step, time, marks) {
  const nodes = new Map(), edges = [];
  const add = (source) => {
    const line = Array.isArray(source) ? undefined : opAt(source, time);
    if (line) {
      const names = line.results.length > 2 ? `${line.results[0]}, …` : line.results.join(", ");
      const detail = line.type ? `${names} : ${line.type}` : names;
      nodes.set(`${source}`, { order: source, title: line.name, detail, text: line.text, marks: marks(line), line });
    } else if (Array.isArray(source)) {
      const [title, detail] = source;
      nodes.set(`${source}`, { order: -1, title, detail, text: `${title} : ${detail}`, marks: "", round: true });
    }
  };
  const inputs = (op, at) => opAt(op, at)?.operands ?? [];
  // A value that takes the root's place is not new, but belongs in the picture after the firing.
  const forwarded = time < step ? [] : fringe.flatMap((op) => {
    const former = inputs(op, step - 1);
    return inputs(op, step).filter((source, index) => `${source}` !== `${former[index]}`);
  });
  [...core.flatMap((op) => inputs(op, time).slice(0, 8)), ...forwarded, ...core, ...fringe].forEach(add);
  for (const to of nodes.values()) {
    to.line?.operands.forEach((source, index, all) => {
      const from = nodes.get(`${source}`);
      if (from) edges.push({ from, to, side: (index + 0.5) / all.length - 0.5 });
    });
  }
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const shown = [...nodes.values()].filter((node) => linked.has(node) || /erased|built|updated/.test(node.marks));
  return [shown.sort((a, b) => a.order - b.order), edges];
}

/** Light up every use of the value or variable under the pointer, and what it is bound to. */
function light(target) {
  const word = target.matches(".value, .variable") ? target.textContent : undefined;
  const pairs = Object.entries(chosen?.bindings ?? {}).filter((pair) => pair.includes(word));
  const words = new Set([word, ...pairs.flat()]);
  for (const span of document.querySelectorAll("main .value, main .variable")) {
    span.classList.toggle("lit", words.has(span.textContent));
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };
const STEPS_OUTSIDE_SEARCH = { j: 1, k: -1, ArrowRight: 1, ArrowLeft: -1, End: Infinity, Home: -Infinity };
const ACTIONS = { "/": () => $("#search").select(), m: () => $("#whole").click(), t: switchTheme };

function press(event) {
  const { key, target } = event, typing = target === $("#search");
  if (event.ctrlKey || event.metaKey || event.altKey || target === $("#rules")) return;
  const by = STEPS[key] ?? (typing ? undefined : STEPS_OUTSIDE_SEARCH[key]);
  if (by) move(by);
  else if (typing && key === "Enter") $("#list").focus();
  else if (!typing && ACTIONS[key]) ACTIONS[key]();
  else return;
  event.preventDefault();
}

function start() {
  document.title = `${data.name} · rwr trace`;
  $("#name").textContent = data.name;
  $("#summary").textContent = data.summary;
  $("#summary").className = data.outcome;
  if (data.error) {
    const [first, ...rest] = data.error.split("\n");
    $("#failure").hidden = false;
    $("#failure summary").textContent = first;
    $("#failure pre").textContent = rest.join("\n");
  }
  const byRule = grouped(firings, (firing) => [firing.rule.name]);
  const fired = (name) => byRule.get(name)?.length ?? 0;
  const names = new Set(data.rules.filter((rule) => rule.file || fired(rule.name)).map((rule) => rule.name));
  $("#rules").append(new Option("All rules", ""));
  for (const name of [...names].sort((a, b) => fired(b) - fired(a))) {
    const option = new Option(`${name} (${fired(name).toLocaleString("en")})`, name);
    option.disabled = !fired(name);
    $("#rules").append(option);
  }
  $("#rows").style.setProperty("--digits", `${String(firings.at(-1)?.step ?? 0).length + 0.2}ch`);
  $("#search").oninput = filter;
  $("#rules").onchange = filter;
  $("#list").onscroll = window.onresize = drawList;
  $("#whole").onchange = () => chosen && drawDiff(chosen);
  $("#previous").onclick = () => move(-1);
  $("#next").onclick = () => move(1);
  $("#theme").onclick = switchTheme;
  $("main").onmouseover = (event) => light(event.target);
  document.onkeydown = press;
  filter();
}

start();
