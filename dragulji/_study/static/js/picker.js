// A keypad of cards. A phone shows one suit at a time, so that each key fits a thumb.

import { chip, JOKER, spoken } from "./cards.js";
import { h, icon } from "./dom.js";
import { setup, t } from "./words.js";

export function picker(onpick, gems = []) {
  const key = (name) =>
    h("button.key", { type: "button", "data-key": name, "aria-label": spoken(name, gems), onclick: () => onpick(name) }, chip(name, gems));
  const suits = Object.entries(setup.suits);
  const rows = suits.map(([suit]) => h(".keys", [...setup.ranks.map((rank) => rank + suit), JOKER].map(key)));
  const tabs = suits.map(([suit, name], at) =>
    h("button.suit-tab", { type: "button", "aria-label": name, "data-suit": suit, onclick: () => choose(at) }, icon(suit)),
  );
  const choose = (chosen) =>
    tabs.forEach((tab, at) => {
      tab.ariaPressed = String(at === chosen);
      rows[at].classList.toggle("chosen", at === chosen);
    });
  choose(0);
  return h(".picker", { role: "group", "aria-label": t("keypad") }, h(".suit-tabs", tabs), rows);
}
