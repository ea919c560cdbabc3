// Chips lost for each decision, over time and by kind.

import { get } from "../api.js";
import { table } from "../blocks.js";
import { fold, h, put, segments, svg } from "../dom.js";
import { setup, t, when } from "../words.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [320, 130, 34, 10, 22];

export async function progress({ root, signal }) {
  const found = await get("progress", signal);
  const body = h(".charts");
  const draw = (source) => put(body, found[source].map(kindPanel));
  const hasAny = (source) => found[source].some((kind) => kind.count);
  const first = hasAny("table") || !hasAny("drill") ? "table" : "drill";
  draw(first);
  put(
    root,
    h(
      ".page.wide",
      h("h1", t("progress_title")),
      h("p", t("progress_help"), " ", found.waiting),
      segments(t("progress_source"), [["table", t("at_table")], ["drill", t("in_drills")]], first, draw),
      body,
      h("p.note", t("progress_method")),
    ),
  );
}

function kindPanel(kind) {
  if (!kind.count) return h("section.panel", h("h2", kind.title), h("p.note", t("no_decisions")));
  const rows = kind.points.map((point) => [when(point.at), point.text, point.mistakes]);
  return h(
    "section.panel",
    h(".who", h("h2", kind.title), h("b.figure.large", kind.text)),
    h("p.note", t("mistakes_in", kind)),
    kind.points.length > 1 && [chart(kind), fold(t("as_table"), table({ headers: [t("until"), t("chips_lost"), t("mistakes")], rows }))],
  );
}

function chart({ title, points }) {
  const most = Math.max(0.2, ...points.map((point) => point.loss));
  const unit = 10 ** Math.floor(Math.log10(most));
  const top = Math.ceil(most / unit) * unit;
  const x = (at) => LEFT + 8 + ((WIDTH - LEFT - 16) * at) / (points.length - 1);
  const y = (loss) => HEIGHT - BOTTOM - ((HEIGHT - TOP - BOTTOM) * loss) / top;
  const level = (loss) => [
    svg("line", { class: "grid", x1: LEFT, x2: WIDTH, y1: y(loss), y2: y(loss) }),
    svg("text", { x: LEFT - 5, y: y(loss) + 4, "text-anchor": "end" }, loss.toLocaleString(setup.locale, { maximumFractionDigits: 2 })),
  ];
  const course = points.map((point, at) => `${x(at)},${y(point.loss)}`).join(" ");
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    [0, top / 2, top].map(level),
    svg("polygon", { points: `${x(0)},${y(0)} ${course} ${x(points.length - 1)},${y(0)}` }),
    svg("polyline", { points: course }),
    points.map((point, at) => svg("circle", { cx: x(at), cy: y(point.loss), r: 3.5 }, svg("title", point.text))),
    svg("text", { x: LEFT, y: HEIGHT - 4 }, when(points[0].at)),
    svg("text", { x: WIDTH, y: HEIGHT - 4, "text-anchor": "end" }, when(points.at(-1).at)),
  );
}
