// Users' text only ever becomes text nodes: nothing here parses HTML.
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const COLOURS = ["#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#ee7733", "#009988", "#997700", "#999"];
const colours = new Map();

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}
const row = (...cells) => element("tr", "", ...cells.map((cell) => element("td", "", ...[cell].flat())));
const chips = (labels) => (labels.length ? labels.map((label) => element("span", "chip", label)) : ["no label "]);

function bar(share, label) {
  const made = element("i", "");
  made.style.height = `${share * 100}%`;
  if (label !== undefined) {
    if (!colours.has(label)) colours.set(label, COLOURS[colours.size % COLOURS.length]);
    made.style.background = colours.get(label);
    made.title = label;
  }
  return made;
}

async function call(path, body) {
  const token = sessionStorage.getItem("token");
  const reply = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
  });
  byId("unlock").hidden = reply.status !== 401;
  const answer = await reply.json();
  if (!reply.ok) throw new Error(reply.status === 401 ? "This server needs its token" : answer.error);
  return answer;
}

function evidence({ hits, key_phrase: phrase, dice, cosine }) {
  if (hits === null || hits === undefined) return "not asked";
  const details = [dice && `Dice ${dice.toPrecision(2)}`, hits && `cosine ${cosine.toFixed(2)}`].filter(Boolean);
  return `${phrase ? `“${phrase}”: ` : ""}${[counted(hits, "text"), ...details].join(", ")}`;
}

function showAnswer({ label, title, passages }) {
  byId("answer").hidden = false;
  byId("passages").replaceChildren(...passages.map(({ text, state }) => element("span", state, text)));
  const sure = label?.labels.length ? `, ${percent(Math.min(label.confidence[label.labels[0]], 0.99))} sure` : "";
  byId("verdict").replaceChildren(
    ...(label
      ? [...chips(label.labels), `after ${counted(label.sentences_read, "sentence")}, ${percent(label.chars_read / label.chars_total)} of the text${sure}`]
      : ["This worker gives titles only."]),
  );
  const checked = title?.validated ? "confirmed by search" : title?.degraded?.replaceAll("_", " ");
  byId("title").replaceChildren(
    ...(title
      ? [element("strong", "", title.title ?? "No title"), element("small", "", `${counted(title.queries.sent, "query", "queries")}, ${checked}`)]
      : ["This worker gives labels only."]),
  );
  const candidates = title?.candidates.slice(0, 5) ?? [];
  byId("candidates").replaceChildren(...candidates.map((one) => row(one.title, one.score?.toPrecision(2) ?? "–", evidence(one))));
}

function showFigures(now) {
  const figure = (name, value, note, alarm) =>
    element("div", "", element("dt", "", name), element("dd", alarm ? "alarm" : "", value, element("small", "", note)));
  const budget = now.budget_remaining === null ? "no search here" : `${percent(now.budget_remaining)} of budget left`;
  byId("figures").replaceChildren(
    figure("Labelled", number(now.labelled), `${percent(now.share_read)} read on average`),
    figure("Titled", number(now.titled), `${counted(now.queries, "query", "queries")}, ${now.backend}`),
    figure("Spent", `$${now.spend_usd.toFixed(2)}`, budget, now.budget_remaining !== null && now.budget_remaining < 0.1),
    figure("Cache hits", percent(now.cache_hits / Math.max(now.cache_hits + now.queries, 1)), counted(now.cache_hits, "answer")),
    figure("Lag", number(now.lag), "records waiting"),
    figure("Dead letters", number(now.dead_letters), "since the start", now.dead_letters > 0),
  );
}

function showCharts(now) {
  const tallest = Math.max(1, ...now.sentences_read.map(([, count]) => count));
  const edge = (text) => (text === "+Inf" ? "more" : parseInt(text) > 4 ? `≤${parseInt(text)}` : `${parseInt(text)}`);
  byId("histogram").replaceChildren(
    ...now.sentences_read.map(([upTo, count]) => element("div", "", count ? number(count) : "", bar((0.72 * count) / tallest), edge(upTo))),
  );
  byId("histogram").ariaLabel = now.sentences_read.map(([upTo, count]) => `${edge(upTo)} sentences: ${count}`).join(", ");

  const totals = new Map();
  const minutes = now.labels_by_minute.map((minute) => Object.entries(minute).sort());
  for (const [label, count] of minutes.flat()) totals.set(label, (totals.get(label) ?? 0) + count);
  const busiest = Math.max(1, ...minutes.map((minute) => minute.reduce((sum, [, count]) => sum + count, 0)));
  byId("timeline").replaceChildren(
    ...minutes.map((minute) => element("div", "", ...minute.map(([label, count]) => bar(count / busiest, label)))),
  );
  byId("timeline").ariaLabel = "Labels given each minute; the totals follow";
  const commonest = [...totals].sort((one, other) => other[1] - one[1]).slice(0, 12);
  byId("key").replaceChildren(
    ...commonest.flatMap(([label, count]) => {
      const swatch = bar(0, label);
      swatch.style.height = "";
      return [element("span", "", swatch, `${label} ${number(count)}`), " "];
    }),
  );
}

function showStream(recent) {
  const rows = recent.map((one) => {
    const which = [one.id ?? "", element("small", "", ` ${one.kind}`)];
    if (one.labels) return row(which, chips(one.labels), counted(one.sentences_read, "sentence"));
    const title = one.hidden ? element("small", "", "title hidden: it comes from a mail") : (one.title ?? "no title");
    const degraded = element("small", "", one.degraded ? ` (${one.degraded.replaceAll("_", " ")})` : "");
    return row(which, [title, degraded], counted(one.queries, "query", "queries"));
  });
  byId("stream").replaceChildren(...(rows.length ? rows : [row("Nothing yet", "", "")]));
}

let shown = "";
async function refresh() {
  try {
    const now = await call("v1/overview");
    const scope = now.whole_stream
      ? "The whole stream, since this process started"
      : `One worker's share of the stream${now.only ? ` (${now.only} only)` : ""}, since it started`;
    if (byId("scope").textContent !== scope) byId("scope").textContent = scope;
    if (!byId("pause").checked && JSON.stringify(now) !== shown) {
      shown = JSON.stringify(now);
      showFigures(now);
      showCharts(now);
      showStream(now.recent);
    }
  } catch (error) {
    byId("scope").textContent = error instanceof TypeError ? "The server does not answer: these figures are old" : error.message;
  }
  setTimeout(refresh, 1000);
}

byId("ask").addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("problem").textContent = "";
  try {
    showAnswer(await call("v1/explain", { text: byId("text").value, kind: event.target.elements.kind.value || null }));
  } catch (error) {
    byId("problem").textContent = error.message;
  }
});
byId("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", byId("token").value);
});
refresh();
