// Asking about a hand that is tapped in or pasted. The address always holds the whole question.

import { complain, post } from "../api.js";
import { card, spoken } from "../cards.js";
import { button, checkbox, field, fold, h, put, range, select } from "../dom.js";
import { houseForm, houseRules, preferRules, rulesIn, rulesText, showingRules } from "../house.js";
import { picker } from "../picker.js";
import { rivalsField, rivalsIn } from "../rivals.js";
import { prefer, preference, setup, t } from "../words.js";
import { Answer } from "./advice.js";
import { openRecord, recordAddress } from "./opening.js";

const NUMBERS = { players: 4, seat: 1, round: 1, passed: 0, dropped: null };
const EXAMPLE = "#/ask?open=7D&cards=4H+5H+6H+9S+9D+KC+QC+2S+3D+8C+JH+AS+10D+5C+JK+7S";

export async function ask(screen) {
  const asking = new Asking(screen);
  await asking.read(screen.query.get("cards"), screen.query.get("open")).catch(complain);
  asking.slot = asking.open ? "cards" : "open";
  asking.changed();
}

class Asking {
  constructor({ root, query, signal, remember }) {
    const known = (name) => (Object.hasOwn(setup.cards, name) ? name : "");
    Object.assign(this, { signal, remember, cards: [], gems: [], open: "", pile: known(query.get("pile")) });
    this.fromPile = query.has("from_pile");
    this.opponents = rivalsIn(query);
    this.rules = query.has("cards") ? rulesIn(query.get("rules") ?? "?") : houseRules();
    const usual = query.has("cards") ? NUMBERS : { ...NUMBERS, ...preference("seating", {}) };
    const number = (key) => (/^\d+$/.test(query.get(key)) ? Number(query.get(key)) : usual[key]);
    this.numbers = Object.fromEntries(Object.keys(NUMBERS).map((key) => [key, number(key)]));
    [this.slots, this.keypad, this.fields, this.onward] = [h(".baize.slots"), h("div"), h("div"), h(".buttons")];
    this.answer = new Answer(signal, { showsHand: true });
    const typed = h("input", { type: "text", autocapitalize: "characters", autocomplete: "off", spellcheck: "false", placeholder: "4H 5H 6H 9S JK …" });
    const paste = async (event) => {
      event.preventDefault();
      if (!typed.value.trim()) return;
      await this.read(typed.value, this.open).then(() => (typed.value = ""), complain);
      this.slot = this.open ? "cards" : "open";
      this.changed();
    };
    const house = houseForm(this.rules, (rules) => (preferRules((this.rules = rules)), this.changed()));
    const editor = h(
      "section.panel",
      h("h1", t("ask_title")),
      this.slots,
      this.keypad,
      this.answer.gist,
      h("form.paste", { onsubmit: paste }, field(t("paste_hand"), typed), h("button.button", t("read_cards"))),
      this.fields,
      rivalsField(this.opponents, (rivals) => ((this.opponents = rivals), this.changed())),
      this.onward,
      house,
      fold(t("from_record"), h("p.note", t("from_record_help")), openRecord(() => this, true)),
    );
    put(root, h(".page.wide", h(".columns", editor, this.answer.element)));
  }

  /** The server reads the cards, in any notation, and says which are gems. */
  async read(cards, open) {
    if (!cards && !open) return;
    const found = await post("cards", { cards, open }, this.signal);
    Object.assign(this, { gems: found.gems, open: found.open ?? "" }, cards ? { cards: found.cards } : {});
  }

  async pick(name) {
    if (this.slot === "open") await this.read("", name).catch(complain);
    else if (this.slot === "pile") this.pile = name;
    else if (this.cards.length <= setup.hand_size) this.cards.push(name);
    this.slot = this.open ? "cards" : "open";
    this.changed();
  }

  get question() {
    const hasDrawn = this.cards.length > setup.hand_size;
    const drew = hasDrawn && this.fromPile ? { from_pile: true } : {};
    return { open: this.open, cards: this.cards.join(" "), ...this.numbers, pile: this.pile, ...drew, opponents: this.opponents };
  }

  changed() {
    if (this.signal.aborted) return;
    const focused = document.activeElement?.dataset.control;
    this.drawFields();
    const { question } = this;
    const isWhole = this.open && this.cards.length >= setup.hand_size;
    const told = Object.entries({ ...question, rules: rulesText(this.rules) }).filter(([key, value]) => value !== "" && value !== NUMBERS[key]);
    this.remember(`#/ask${told.length ? "?" : ""}${new URLSearchParams(told)}`);
    prefer("seating", { players: question.players, seat: question.seat });
    showingRules(this.rules);
    this.drawSlots();
    if (this.keypadGems !== String(this.gems)) put(this.keypad, picker((name) => this.pick(name), this.gems));
    this.keypadGems = String(this.gems);
    put(
      this.onward,
      isWhole && this.cards.length === setup.hand_size && button(t("follow_deal"), () => this.follow(), { "data-control": "follow" }),
      this.cards.length ? h("a.button", { href: "#/ask" }, t("clear")) : h("a.button", { href: EXAMPLE }, t("example")),
    );
    if (focused) document.querySelector(`[data-control="${focused}"]`)?.focus({ preventScroll: true });
    const asked = JSON.stringify([question, this.rules]);
    if (!isWhole) this.answer.wait(t("ask_help"));
    else if (asked !== this.asked) this.answer.ask({ ...question, rules: this.rules }, this.gems);
    this.asked = asked;
  }

  drawSlots() {
    const choose = (slot) => {
      if (slot === "pile") this.pile = "";
      this.slot = slot === this.slot && this.open ? "cards" : slot;
      this.changed();
    };
    const slot = (name, label) => {
      const more = { "aria-pressed": this.slot === name, "data-control": name, onclick: () => choose(name) };
      const face = this[name]
        ? card(this[name], this.gems, { ...more, "aria-label": `${label}: ${spoken(this[name], this.gems)}` })
        : h("button.card.empty", { type: "button", "aria-label": label, ...more }, "+");
      return h(".spot", face, h(".label", label));
    };
    const held = this.cards.map((name, at) =>
      card(name, this.gems, {
        "aria-label": t("remove_card", { card: spoken(name, this.gems) }),
        "data-control": `held-${at}`,
        onclick: () => (this.cards.splice(at, 1), this.changed()),
      }),
    );
    const blanks = range(held.length + 1, setup.hand_size).map(() => h("span.card.empty"));
    const count = { cards: held.length, size: setup.hand_size };
    const prompts = { open: t("tap_open"), pile: t("tap_pile"), cards: blanks.length ? t("tap_hand", count) : t("tap_more") };
    put(this.slots, h(".slot-row", slot("open", t("open_card")), slot("pile", t("pile_top"))), h(".held", held, blanks), h("p.prompt", prompts[this.slot]));
  }

  drawFields() {
    const { numbers } = this;
    const pick = (key, label, low, high, ...unsaid) => {
      if (numbers[key] !== null) numbers[key] = Math.max(low, Math.min(high, numbers[key]));
      const control = select([...unsaid, ...range(low, high).map((n) => [n, n])], numbers[key], (n) => ((numbers[key] = n), this.changed()));
      control.dataset.control = key;
      return field(label, control);
    };
    put(
      this.fields,
      h(
        ".fields.thirds",
        pick("players", t("players"), setup.players[0], setup.players.at(-1)),
        pick("seat", t("your_seat"), 1, numbers.players),
        pick("round", t("round"), 1, setup.rounds_asked),
        pick("passed", t("how_many_passed"), 0, numbers.players - 2),
        pick("dropped", t("how_many_dropped"), 0, numbers.players - 2, [null, t("not_said")]),
      ),
      this.cards.length > setup.hand_size && checkbox(t("from_pile"), this.fromPile, (checked) => ((this.fromPile = checked), this.changed())),
    );
  }

  follow() {
    const begun = ({ record }) => (location.hash = recordAddress(record, this.rules, this.opponents));
    post("records/begin", { ...this.question, rules: this.rules }, this.signal).then(begun, complain);
  }
}
