// Card faces. Which cards are gems is always the server's word.

import { h, icon } from "./dom.js";
import { setup, t } from "./words.js";

export const JOKER = "JK";
const LONGEST_FAN = 10;
const COURT = { K: "king", Q: "queen", J: "jack" };
const NAME_IN_TEXT = /(?<![\p{L}\d])((?:10|[2-9JQKA])[CSDH]|JK)(?![\p{L}\d])/u;

const colourOf = (name) => (name === JOKER ? "joker" : "DH".includes(name.at(-1)) ? "red" : "black");

export function spoken(name, gems = []) {
  return gems.includes(name) ? t("gem_card", { card: setup.cards[name] }) : setup.cards[name];
}

/** With `attributes`, it is a button. */
export function card(name, gems = [], attributes = null) {
  const [rank, suit] = [name.slice(0, -1), name.at(-1)];
  const isGem = gems.includes(name);
  const face =
    name === JOKER
      ? [icon("star", "corner"), icon("joker", "pip")]
      : [h("span.rank", { "aria-hidden": true }, rank), icon(suit, "suit"), icon(isGem ? "gem" : (COURT[rank] ?? suit), "pip")];
  const common = { class: `${colourOf(name)} ${isGem ? "gem" : ""}`, "data-card": name, "aria-label": spoken(name, gems) };
  return attributes
    ? h("button.card", { type: "button", ...common, ...attributes }, face)
    : h("span.card", { role: "img", ...common }, face);
}

/** A card that fits in a line of text. */
export function chip(name, gems = []) {
  const face = name === JOKER ? [icon("joker")] : [name.slice(0, -1), icon(name.at(-1))];
  const isGem = gems.includes(name);
  const kind = `${colourOf(name)} ${isGem ? "gem" : ""}`;
  return h("span.chip", { class: kind, role: "img", "aria-label": spoken(name, gems) }, face, isGem && icon("gem"));
}

/** A sentence, with each card that it names drawn. */
export function rich(text, gems = []) {
  return text.split(NAME_IN_TEXT).map((piece, at) => (at % 2 ? chip(piece, gems) : piece));
}

export function meld({ label, cards, complete, missing = [] }, gems) {
  const faces = cards.map((name) => card(name, gems));
  for (const at of missing) {
    faces[at].classList.add("missing");
    faces[at].ariaLabel = t("missing_card", { card: spoken(cards[at], gems) });
  }
  const half = faces.length > LONGEST_FAN ? Math.ceil(faces.length / 2) : faces.length; // so that it wraps evenly
  const fans = [faces.slice(0, half), faces.slice(half)].map((part) => part.length > 0 && h(".fan", part));
  return h(".meld", { class: complete && "complete" }, h(".fans", fans), h(".label", label));
}

export const melds = (groups, gems) => h(".melds", groups.map((group) => meld(group, gems)));
