// Drawing the blocks that every result of the library is made of.

import { melds, rich } from "./cards.js";
import { fold, h } from "./dom.js";

export function blocks(list, gems = [], heading = "h3") {
  return list.map((block) => {
    if (block.gems) gems = block.gems; // for the sentences that follow
    switch (block.kind) {
      case "heading":
        return h(heading, rich(block.text, gems));
      case "lead":
        return h("p.lead", rich(block.text, gems));
      case "items":
        return h(block.numbered ? "ol" : "ul", block.lines.map((line) => h("li", rich(line, gems))));
      case "table":
        return table(block, gems);
      case "cards":
        return [h(".baize", melds(block.groups, gems)), note(block.note, gems)];
      case "fold":
        return fold(block.title, blocks(block.blocks, gems, heading));
      default:
        return h("p.lines", rich(block.text, gems));
    }
  });
}

export const note = (text, gems) => text && h("p.note", rich(text, gems));

export function table({ headers, rows, left = [0], note: text }, gems) {
  const cell = (tag, content, at) =>
    h(tag, { class: left.includes(at) && "left" }, typeof content === "string" ? rich(content, gems) : content);
  const head = h("thead", h("tr", headers.map((each, at) => cell(each ? "th" : "td", each, at))));
  const body = h("tbody", rows.map((row) => h("tr", row.map((each, at) => cell("td", each, at)))));
  return [h(".scroll", { tabindex: 0 }, h("table", head, body)), note(text, gems)];
}
