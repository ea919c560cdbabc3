// The form for house rules. The server lists the rules, and checks their values.

import { button, checkbox, field, fold, h, put } from "./dom.js";
import { prefer, preference, setup, t } from "./words.js";

const same = (some, other) => JSON.stringify(some) === JSON.stringify(other);

/** Those last chosen here, unless the server has since been started with others. */
export function houseRules() {
  const saved = preference("house", {});
  return same(saved.over, setup.rules) ? saved.rules : setup.rules;
}

export function preferRules(rules) {
  prefer("house", { over: setup.rules, rules });
  showingRules(rules);
}

/** The Rules tab shows those of the game or position last looked at. */
export const showingRules = (rules) => prefer("shown_rules", rules);
export const shownRules = () => preference("shown_rules", houseRules());

/** For an address: only what differs from the default rules. */
export function rulesText(rules) {
  const changes = (own, usual) => Object.fromEntries(Object.entries(own).filter(([key, value]) => !same(value, usual[key])));
  const changed = changes(rules, setup.default_rules);
  if (changed.chips) changed.chips = changes(rules.chips, setup.default_rules.chips);
  return Object.keys(changed).length || !same(setup.rules, setup.default_rules) ? JSON.stringify(changed) : "";
}

export function rulesIn(text) {
  try {
    const changed = JSON.parse(text);
    return { ...setup.default_rules, ...changed, chips: { ...setup.default_rules.chips, ...changed.chips } };
  } catch {
    return setup.rules;
  }
}

export function houseForm(given, onchange) {
  let rules = structuredClone(given);
  const [title, body] = [h("span"), h(".house")];
  const retitle = () => put(title, same(rules, setup.default_rules) ? t("house_rules") : t("house_rules_changed"));
  const set = (holder, key, value) => {
    holder[key] = value;
    retitle();
    onchange(structuredClone(rules));
  };
  const number = (holder, { key, label, low, high }) => {
    const onchange = () => (input.reportValidity() ? set(holder, key, input.valueAsNumber) : (input.value = holder[key]));
    const input = h("input", { type: "number", inputmode: "numeric", required: true, min: low, max: high, value: holder[key], onchange });
    return field(label, input);
  };
  const reset = () => {
    rules = structuredClone(setup.default_rules);
    draw();
    onchange(structuredClone(rules));
  };
  const draw = () => {
    const { switches, chips, rounds } = setup.house;
    retitle();
    put(
      body,
      switches.map(({ key, label, on, off }) => checkbox(label, rules[key] === on, (checked) => set(rules, key, checked ? on : off))),
      h(".fields", chips.map((each) => number(rules.chips, each)), number(rules, rounds)),
      h("p.note", t("house_note")),
      button(t("default_rules"), reset),
    );
  };
  draw();
  return fold(title, body);
}
