
// Users' text reaches the page only through `element`, as text nodes.

const PAGE = 60; // rows drawn at a time
const COMMITS_SHOWN = 4;
const CHIPS = 12;
const DAY = 86400000;

const byId = (id) => document.getElementById(id);
const format = (options) => new Intl.DateTimeFormat(navigator.language, options);
const clock = format({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const shortDate = format({ month: "short", day: "numeric" });
const fullDate = format({ dateStyle: "medium" });
const monthName = format({ year: "numeric", month: "short" });
const weekday = format({ weekday: "short" });
const year = format({ year: "numeric" });

/** Set when the page is shown in a VS Code tab, which opens files and owns the theme. */
const editor = window.acquireVsCodeApi?.();

const data = JSON.parse(byId("data").textContent);
const memos = data.memos.map((memo) => {
  const { entity, symbol, act, content, category, path, file = "", author = "", id } = memo;
  const place = file || (path === "-" ? "" : path);
  const words = [entity, symbol, act, content, category, path, file, author, id];
  return dated({ ...memo, place }, Date.parse(memo.timestamp), words);
});
const commits = data.commits
  .map((commit) => dated(commit, commit.time * 1000, [commit.id, commit.subject, commit.author]))
  .filter((commit) => !Number.isNaN(commit.day))
  .sort((one, other) => other.time - one.time);

const NO_FILTER = { words: [], topic: null, file: "", state: "", period: null };
const filter = { ...NO_FILTER };
let waiting = []; // functions that each draw one more row

function dated(item, time, words) {
  const day = new Date(time).setHours(0, 0, 0, 0);
  return { ...item, time, day, text: words.join("\n").toLowerCase() };
}

function element(tag, properties, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

function counted(items, key) {
  const counts = new Map();
  for (const item of items) counts.set(key(item), (counts.get(key(item)) ?? 0) + 1);
  return counts;
}

// Filters

function change(changes) {
  Object.assign(filter, changes);
  editor?.setState({ search: byId("search").value });
  draw();
}

function clearFilters() {
  byId("search").value = "";
  change(NO_FILTER);
}

const hasWords = (item) => filter.words.every((word) => item.text.includes(word));
const inPeriod = (item) =>
  !filter.period || (item.time >= filter.period.start && item.time < filter.period.end);

function fitsMemo(memo) {
  return (
    (filter.topic === null || memo.topic === filter.topic) &&
    (!filter.file || memo.place === filter.file) &&
    (!filter.state || memo.state === filter.state) &&
    hasWords(memo)
  );
}

const topicName = (topic) => (Object.hasOwn(TEXT.topics, topic) ? TEXT.topics[topic] : topic || "–");

function setUpFilters() {
  const search = byId("search");
  search.placeholder = TEXT.search;
  search.ariaLabel = TEXT.search;
  const words = () => search.value.toLowerCase().split(/\s+/).filter(Boolean);
  search.oninput = () => change({ words: words() });
  // Opening the timeline again reloads the page, and should not lose the search.
  search.value = editor?.getState()?.search ?? "";
  filter.words = words();

  const files = [...counted(memos, (memo) => memo.place)].filter(([file]) => file);
  files.sort(([one], [other]) => (one < other ? -1 : 1));
  fillSelect("file", TEXT.allFiles, files.map(([file, count]) => [file, `${file} (${count})`]));
  const states = counted(memos, (memo) => memo.state);
  const stateName = (state) => `${TEXT.states[state][0]} (${states.get(state) ?? 0})`;
  fillSelect("state", TEXT.allStates, Object.keys(TEXT.states).map((s) => [s, stateName(s)]));

  const topics = [...counted(memos, (memo) => memo.topic)].sort((one, other) => other[1] - one[1]);
  const chips = [[null, memos.length], ...topics].map(([topic, count]) => chip(topic, count));
  byId("categories").ariaLabel = TEXT.category;
  byId("categories").append(...folded(chips.length, CHIPS, (at) => chips[at]));
  byId("clear").onclick = clearFilters;
}

function fillSelect(name, everything, choices) {
  const select = byId(name);
  select.ariaLabel = TEXT[name];
  for (const [value, label] of [["", everything], ...choices]) select.add(new Option(label, value));
  select.onchange = () => change({ [name]: select.value });
}

function chip(topic, count) {
  const node = element(
    "button",
    {
      type: "button",
      class: "chip",
      "aria-pressed": false,
      onclick: () => change({ topic: filter.topic === topic ? null : topic }),
    },
    topic === null ? TEXT.all : topicName(topic),
    " ",
    element("b", {}, count.toLocaleString()),
  );
  if (topic !== null) node.dataset.topic = topic;
  return node;
}

/** The first `limit` of `count` nodes, and a button that shows the rest. */
function folded(count, limit, make) {
  const range = (from, to) => Array.from({ length: to - from }, (_, at) => make(from + at));
  if (count <= limit + 1) return range(0, count);
  const button = element("button", { type: "button", class: "link" }, TEXT.andMore(count - limit));
  button.onclick = () => {
    const rest = range(limit, count);
    button.replaceWith(...rest);
    if (rest[0].tabIndex < 0) rest[0].tabIndex = -1;
    rest[0].focus();
  };
  return [...range(0, limit), button];
}

// The activity chart

function periods() {
  const last = Math.max(memos[0]?.day ?? 0, commits[0]?.day ?? 0);
  const first = Math.min(memos.at(-1)?.day ?? last, last - 29 * DAY);
  const days = (last - first) / DAY;
  const unit = days <= 100 ? "day" : days <= 700 ? "week" : "month";
  const date = new Date(last);
  if (unit === "week") date.setDate(date.getDate() - ((date.getDay() + 6) % 7));
  if (unit === "month") date.setDate(1);
  const step = (by) =>
    unit === "month"
      ? date.setMonth(date.getMonth() + by)
      : date.setDate(date.getDate() + by * (unit === "week" ? 7 : 1));
  const found = [];
  for (let end = step(1); end > first && found.length < 120; end = found[0].start) {
    found.unshift({ start: step(-1), end });
  }
  return { unit, found };
}

const chart = periods();
const periodName = ({ start, end }) => {
  if (chart.unit === "week") return fullDate.formatRange(start, end - 1);
  return (chart.unit === "month" ? monthName : fullDate).format(start);
};

function setUpChart() {
  byId("activity-title").textContent = TEXT.activity[chart.unit];
  for (const period of chart.found) {
    const onclick = () => change({ period: filter.period === period ? null : period });
    const bars = ["commits", "memos"].map((kind) => element("i", { class: kind }));
    period.node = element("button", { type: "button", tabindex: -1, onclick }, ...bars);
    byId("chart").append(period.node);
  }
  chart.found.at(-1).node.tabIndex = 0;
  byId("chart").onkeydown = ({ key, target }) => {
    const next = { ArrowLeft: target.previousSibling, ArrowRight: target.nextSibling }[key];
    if (!next) return;
    [target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  };
  const label = chart.unit === "month" ? monthName : fullDate;
  for (const share of [0, 0.5, 1]) {
    const { start } = chart.found[Math.round(share * (chart.found.length - 1))];
    byId("axis").append(element("span", {}, label.format(start)));
  }
}

/** How many of the items, which are newest first, fall in each period. */
function tally(items) {
  const counts = chart.found.map(() => 0);
  let at = counts.length - 1;
  for (const { time } of items) {
    while (at >= 0 && time < chart.found[at].start) at -= 1;
    if (at < 0) break;
    counts[at] += 1;
  }
  return counts;
}

function drawChart(someMemos, someCommits) {
  const [memoCounts, commitCounts] = [tally(someMemos), tally(someCommits)];
  const most = Math.max(3, ...memoCounts.map((count, at) => count + commitCounts[at]));
  chart.found.forEach((period, at) => {
    const [memoCount, commitCount] = [memoCounts[at], commitCounts[at]];
    const { node } = period;
    [commitCount, memoCount].forEach((count, bar) => {
      node.children[bar].style.height = count ? `max(3px, ${(100 * count) / most}%)` : "0";
    });
    const counts = `${TEXT.memoCount(memoCount)}, ${TEXT.commitCount(commitCount)}`;
    node.title = node.ariaLabel = `${periodName(period)}: ${counts}`;
    node.ariaPressed = period === filter.period;
  });
}

// The days

/** A group for each day with memos, and one for each run of days that have only commits. */
function grouped(someMemos, someCommits) {
  const days = new Map();
  const on = (day) => days.get(day) ?? days.set(day, { day, memos: [], commits: [] }).get(day);
  for (const memo of someMemos) on(memo.day).memos.push(memo);
  for (const commit of someCommits) on(commit.day).commits.push(commit);
  const groups = [];
  for (const group of [...days.values()].sort((one, other) => other.day - one.day)) {
    const newer = groups.at(-1);
    if (newer?.memos.length === 0 && !group.memos.length) {
      newer.commits.push(...group.commits);
      newer.since = group.day;
    } else groups.push(group);
  }
  return groups;
}

function dayNode({ day, since, memos: ofDay, commits: beside }) {
  const detail = since ? `← ${fullDate.format(since)}` : `${weekday.format(day)} · ${year.format(day)}`;
  const commitAt = (at) => commitNode(beside[at], since ? shortDate : clock);
  return element(
    "section",
    { class: ofDay.length ? "day" : "day quiet" },
    element("h2", {}, shortDate.format(day), " ", element("small", {}, detail)),
    element("div", { class: "memos" }),
    element("div", { class: "commits" }, ...folded(beside.length, COMMITS_SHOWN, commitAt)),
  );
}

function commitNode({ id, time, author, subject }, when) {
  const detail = element("small", {}, element("code", {}, id), ` ${author} · ${when.format(time)}`);
  return element("p", { class: "commit" }, element("span", {}, ...marked(subject)), detail);
}

function memoNode(memo) {
  const [state, meaning] = TEXT.states[memo.state];
  const name = memo.symbol || memo.entity;
  const former = memo.symbol && !memo.entity.includes(memo.symbol.split(".").at(-1)) && memo.entity;
  const origin = [memo.author, memo.branch, memo.commit?.slice(0, 7), clock.format(memo.time)];
  return element(
    "article",
    { class: "memo", tabindex: -1, "data-topic": memo.topic, "data-id": memo.id },
    element(
      "div",
      { class: "top" },
      element("span", { class: "category" }, memo.category),
      element(
        "h3",
        {},
        !memo.content.startsWith(name) || memo.symbol ? element("b", {}, ...marked(name), " ") : "",
        element("span", {}, ...marked(memo.act)),
      ),
      element("span", { class: `state ${memo.state}`, title: meaning }, state),
    ),
    memo.content && element("p", { class: "content" }, ...marked(memo.content)),
    element(
      "div",
      { class: "bottom" },
      ...placeNodes(memo),
      former && element("span", {}, `${TEXT.writtenAs} `, element("code", {}, former)),
      element("span", { class: "origin", title: memo.id }, origin.filter(Boolean).join(" · ")),
    ),
  );
}

function placeNodes({ place, file, line, symbol }) {
  if (!place) return [];
  const onclick = () => change({ file: place });
  const label = symbol && line ? `${place}:${line}` : place;
  return [
    element("button", { type: "button", class: "place", title: TEXT.onlyThisFile, onclick }, label),
    line && openLink(file, line),
  ];
}

function openLink(file, line) {
  if (editor) {
    const onclick = () => editor.postMessage({ file, line });
    return element("button", { type: "button", class: "link", onclick }, TEXT.open);
  }
  return element("a", { href: `./${file.split("/").map(encodeURIComponent).join("/")}` }, TEXT.open);
}

/** The text as nodes, with the words of the search highlighted. */
function marked(text) {
  if (!filter.words.length) return [text];
  const words = filter.words.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  const pieces = text.split(new RegExp(`(${words.join("|")})`, "i"));
  if (pieces.length > 200) return [text];
  return pieces.map((piece, at) => (at % 2 ? element("mark", {}, piece) : piece));
}

function drawMore() {
  for (const drawRow of waiting.splice(0, PAGE)) drawRow();
  byId("more").hidden = !waiting.length;
}

function drawDays(groups) {
  const days = byId("days");
  const addMemo = (memo) => () => days.lastChild.querySelector(".memos").append(memoNode(memo));
  days.replaceChildren();
  waiting = groups.flatMap((group) => [() => days.append(dayNode(group)), ...group.memos.map(addMemo)]);
  drawMore();
}

function drawEmpty(lines) {
  const [title, advice, command] = lines ?? [];
  byId("empty").hidden = !lines;
  byId("empty").replaceChildren(element("h2", {}, title), element("p", {}, advice));
  if (command) byId("empty").append(element("pre", {}, command));
}

function draw() {
  const fitting = memos.filter(fitsMemo);
  const shown = fitting.filter(inPeriod);
  // Commits have no category, state or file: under those filters they only keep memos company.
  const narrowed = filter.topic !== null || filter.file || filter.state;
  const days = new Set(fitting.map((memo) => memo.day));
  const beside = commits.filter((commit) => hasWords(commit) && (!narrowed || days.has(commit.day)));
  const filtered = narrowed || filter.words.length || filter.period;

  byId("file").value = filter.file;
  byId("state").value = filter.state;
  for (const node of document.querySelectorAll(".chip")) {
    node.ariaPressed = (node.dataset.topic ?? null) === filter.topic;
  }
  const period = filter.period ? ` · ${periodName(filter.period)}` : "";
  byId("count").textContent = filtered ? TEXT.shown(shown.length, memos.length) + period : "";
  byId("clear").hidden = !filtered;
  drawChart(fitting, beside);
  drawEmpty(memos.length ? (shown.length ? null : TEXT.noMatch) : TEXT.noMemos);
  drawDays(grouped(shown, beside.filter(inPeriod)));
}

// Theme and keyboard

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** The stored choice, after storing a new one. A page opened from disk may have no storage. */
function chosenTheme(choice) {
  try {
    if (choice) localStorage.setItem("codecairn-theme", choice);
    return localStorage.getItem("codecairn-theme");
  } catch {
    return choice;
  }
}

function setTheme(choice) {
  const theme = chosenTheme(choice) ?? (prefersDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = theme === "dark" ? TEXT.light : TEXT.dark;
}

function followEditorTheme() {
  const isLight = document.body.matches(".vscode-light, .vscode-high-contrast-light");
  document.documentElement.dataset.theme = isLight ? "light" : "dark";
}

function setUpTheme() {
  if (editor) {
    document.documentElement.classList.add("in-editor");
    byId("theme").hidden = true;
    new MutationObserver(followEditorTheme).observe(document.body, { attributeFilter: ["class"] });
    return followEditorTheme();
  }
  setTheme();
  prefersDark.onchange = () => setTheme();
  byId("theme").onclick = switchTheme;
}

const switchTheme = () => setTheme(document.documentElement.dataset.theme === "dark" ? "light" : "dark");

function moveFocus(by) {
  const cards = () => [...document.querySelectorAll(".memo")];
  const at = cards().indexOf(document.activeElement.closest(".memo"));
  if (at + by >= cards().length) drawMore();
  const next = cards()[Math.max(0, at + by)];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const actions = event.target.matches("input, select")
    ? event.target.matches("input") && { Escape: clearFilters, Enter: () => moveFocus(1) }
    : {
        "/": () => byId("search").focus(),
        j: () => moveFocus(1),
        k: () => moveFocus(-1),
        t: !editor && switchTheme,
        Escape: clearFilters,
      };
  if (!actions[event.key]) return;
  event.preventDefault();
  actions[event.key]();
}

function start() {
  document.documentElement.lang = TEXT.language;
  for (const node of document.querySelectorAll("[data-label]")) {
    node.textContent = TEXT[node.dataset.label];
  }
  const doubtful = memos.filter(({ state }) => state === "changed" || state === "gone").length;
  const summary = [
    TEXT.memoCount(memos.length),
    doubtful && TEXT.toCheck(doubtful),
    commits.length && (data.moreCommits ? TEXT.latestCommits : TEXT.commitCount)(commits.length),
  ];
  byId("summary").textContent = summary.filter(Boolean).join(" · ");
  const written = format({ dateStyle: "medium", timeStyle: "short" }).format(new Date(data.written));
  const keys = TEXT.keys.filter(([key]) => key !== "t" || !editor);
  document.querySelector("footer").append(
    ...keys.map(([key, meaning]) => element("span", {}, element("kbd", {}, key), ` ${meaning}`)),
    element("span", { class: "origin" }, TEXT.written(written)),
  );
  byId("activity").hidden = !memos.length && !commits.length;
  byId("filters").hidden = !memos.length;
  document.body.classList.toggle("no-commits", !commits.length);

  setUpTheme();
  byId("more").onclick = drawMore;
  document.onkeydown = onKey;
  setUpFilters();
  setUpChart();
  draw();
  const nearEnd = (entries) => entries.at(-1).isIntersecting && drawMore();
  new IntersectionObserver(nearEnd, { rootMargin: "600px" }).observe(byId("more"));
}

start();
