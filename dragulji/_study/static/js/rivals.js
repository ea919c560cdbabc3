// Choosing the rivals: one kind for all, or a game's own line-up.

import { field, h, put, select } from "./dom.js";
import { prefer, preference, setup, t } from "./words.js";

export const isOffered = (name) => setup.opponents.some((each) => each.name === name);

/** Those that an address names, or else those last chosen. */
export function rivalsIn(query) {
  const names = query.get("opponents")?.split(",") ?? [[preference("rivals"), setup.opponents[0].name].find(isOffered)];
  return new Set(names).size > 1 ? names : names[0];
}

export function rivalsField(given, onchange) {
  const kinds = setup.opponents.map((each) => [each.name, each.title]);
  const about = h("p.note");
  const describe = (rivals) => {
    const titles = [rivals].flat().map((name) => setup.opponents.find((each) => each.name === name));
    put(about, titles.length > 1 ? titles.map((each) => each?.title).join(", ") : titles[0]?.about);
  };
  const choose = (rivals) => {
    if (!Array.isArray(rivals)) prefer("rivals", rivals);
    describe(rivals);
    onchange(rivals);
  };
  describe(given);
  return [field(t("opponents"), select(Array.isArray(given) ? [[given, t("mixed_table")], ...kinds] : kinds, given, choose)), about];
}
