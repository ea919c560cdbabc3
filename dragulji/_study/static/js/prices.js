// A verdict with its reasons, and a bar for each move: the longer, the better.

import { note } from "./blocks.js";
import { rich } from "./cards.js";
import { fold, h, icon } from "./dom.js";
import { t } from "./words.js";

const SHOWN = 5;

export const reasons = (lines, gems) => lines.length > 0 && h("ul.reasons", lines.map((line) => h("li", rich(line, gems))));

export function prices(options, text, gems, chosen) {
  const isShown = (option, at) => at < SHOWN || option.action === chosen;
  const reach = Math.max(2, ...options.filter(isShown).map((option) => option.behind)) * 1.15;
  const row = (option) => {
    const bar = h("span.bar");
    bar.style.width = `${Math.max(2, 100 - (100 * option.behind) / reach)}%`;
    const yours = option.action === chosen && h("span.tag", t("your_move"));
    const melds = option.melds && h("span.note", t("chance_to_lay", option));
    const label = h("span.move", option.good && icon("tick"), rich(option.label, gems), yours);
    return h("li", { class: option.good && "good" }, label, h("span.figure", option.text), h("span.track", bar), melds);
  };
  const rest = options.filter((option, at) => !isShown(option, at));
  return [
    h("ul.prices", options.filter(isShown).map(row)),
    rest.length > 0 && fold(t("other_moves"), h("ul.prices", rest.map(row))),
    note(text),
  ];
}

export function verdict(advice, gems, chosen) {
  return [h("p.lead", rich(advice.verdict, gems)), reasons(advice.reasons, gems), prices(advice.options, advice.note, gems, chosen)];
}
