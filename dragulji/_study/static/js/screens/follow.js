// A real deal, followed turn by turn, or a record that was opened. Its text is in the address.

import { complain, post, Refusal, sentence, toast } from "../api.js";
import { chip, rich, spoken } from "../cards.js";
import { button, field, fold, h, put, saveFile, select, sheet } from "../dom.js";
import { Felt, turnList } from "../felt.js";
import { Hand } from "../hand.js";
import { houseForm, rulesIn, rulesText } from "../house.js";
import { picker } from "../picker.js";
import { setup, t } from "../words.js";
import { Answer } from "./advice.js";
import { reviewPanel } from "./review.js";

export function recordAddress(record, rules, opponents = "expert") {
  const fields = Object.entries({ record, rules: rulesText(rules), opponents: opponents === "expert" ? "" : opponents });
  return `#/ask?${new URLSearchParams(fields.filter(([, value]) => value))}`;
}

/** A button that opens a file, and if wanted a box to paste into. The file's name is not sent. */
export function openRecord(rulesNow, canPaste) {
  const open = async (file) => {
    if (file.size > setup.most_bytes) return toast(t("too_large", { most: setup.most_bytes / 1000 }));
    const opened = ({ record, rules }) => (location.hash = recordAddress(record, rules));
    await post(`records/open?${new URLSearchParams({ fields: JSON.stringify({ rules: rulesNow() }) })}`, file).then(opened, complain);
  };
  const input = h("input", { type: "file", accept: ".txt,.json", hidden: true, onchange: () => open(input.files[0]).then(() => (input.value = "")) });
  const text = h("textarea", { rows: 5, spellcheck: "false" });
  const read = canPaste && button(t("read_record"), () => open(new Blob([text.value])));
  return [canPaste && field(t("paste_record"), text), h(".buttons", read, button(t("open_record"), () => input.click()), input)];
}

export async function follow(screen) {
  await new Following(screen).send({});
}

class Following {
  constructor({ root, query, signal, remember }) {
    Object.assign(this, { signal, remember, record: query.get("record"), rules: rulesIn(query.get("rules") ?? "?") });
    this.opponents = query.get("opponents") ?? "expert";
    this.hand = new Hand({ onselect: () => this.drawSteps(), onplay: () => this.state.own_turn && this.begin(this.state.steps.find((each) => each.step === "discard")) });
    [this.actions, this.side, this.log, this.problem] = [h(".actions.wraps"), h("div"), h("div"), h("div")];
    this.felt = new Felt(this.hand.element, this.actions);
    this.felt.element.hidden = true;
    this.answer = new Answer(signal, { showsHand: false });
    this.actions.before(this.answer.gist);
    this.text = h("textarea", { rows: 10, spellcheck: "false" });
    const styles = select(setup.opponents.map((each) => [each.name, each.title]), this.opponents, (name) => ((this.opponents = name), this.send({})));
    const buttons = [
      button(t("read_record"), () => this.send({ record: this.text.value })),
      button(t("save_record"), () => saveFile("dragulji.txt", this.record, "text/plain")),
      h("a.button", { href: "#/ask" }, t("start_again")),
    ];
    const record = h(
      "section.panel",
      h("h1", t("record")),
      this.problem,
      field(t("record_text"), this.text),
      h(".buttons", buttons),
      fold(t("turns"), this.log),
      field(t("opponents"), styles),
      (this.house = h("div")),
    );
    this.drawHouse(this.rules);
    this.text.value = this.record;
    put(root, h(".page.wide", h(".columns.following", this.felt.element, this.side, record)));
  }

  async send(fields) {
    if (this.busy) return;
    this.busy = true;
    try {
      this.show(await post("records/follow", { record: this.record, rules: this.rules, ...fields }, this.signal));
    } catch (error) {
      if (fields.step || !(error instanceof Refusal)) complain(error);
      else put(this.problem, h("p.problem", { role: "alert" }, sentence(error.message)));
    }
    this.busy = false;
  }

  drawHouse(stated) {
    put(this.house, houseForm(stated, (rules) => ((this.rules = rules), this.send({ restate: true }))));
  }

  show(state) {
    const { view, record, steps } = state;
    if (!this.state || JSON.stringify(state.rules) !== JSON.stringify(this.rules)) this.drawHouse(state.rules);
    Object.assign(this, { state, record, rules: state.rules });
    this.remember(recordAddress(record, this.rules, this.opponents));
    this.text.value = record;
    this.felt.element.hidden = false;
    this.felt.show(view);
    const mover = view.seats[view.turn - 1]?.name;
    this.felt.say(!steps.length ? t("deal_over") : state.own_turn ? t("follow_own", view) : t("follow_rival", { player: mover }));
    this.hand.element.hidden = !view.hand;
    if (view.hand) this.hand.show(view.hand, view.gems);
    this.hand.select(null);
    put(this.problem);
    put(this.log, turnList(view.turns, view.gems));
    this.reviewing?.abort();
    this.reviewing = new AbortController();
    this.signal.addEventListener("abort", () => this.reviewing.abort());
    const subject = { record, rules: this.rules };
    const review = state.can_review && reviewPanel(t("review"), subject, this.reviewing.signal, { waits: steps.length > 0 });
    put(this.side, steps.length > 0 && this.answer.element, review);
    if (state.own_turn) this.answer.ask({ ...subject, opponents: this.opponents }, view.gems);
    else this.answer.wait(t("advice_later"));
  }

  drawSteps() {
    const { view, steps, own_turn: isOwn } = this.state;
    const top = { card: view.pile.at(-1) };
    const labels = {
      stock: () => t("step_stock"),
      pile: () => t("step_pile", top),
      pass: () => t("step_pass"),
      drop: () => t("step_drop"),
      "stock out": () => t("step_stock_out"),
      "pile out": () => t("step_pile_out", top),
      discard: () => (isOwn && this.hand.choice ? t("throw", { card: this.hand.choice }) : t("choose_card")),
      out: () => t("go_out"),
    };
    const offer = (each) =>
      button(rich(labels[each.step](), view.gems), () => this.begin(each), {
        class: ["stock", "pile", "discard"].includes(each.step) ? "primary" : "quiet",
        "data-action": each.step,
        disabled: isOwn && each.needs === "thrown" && !this.hand.choice,
      });
    put(this.actions, steps.map(offer), view.turns.length > 0 && button(t("undo"), () => this.send({ step: "undo" }), { class: "quiet", "data-action": "undo" }));
  }

  /** Asks for the cards that the step needs, and then sends it. */
  begin({ step, needs } = {}) {
    const { gems } = this.state.view;
    if (!step) return;
    if (!needs) return this.send({ step });
    if (needs === "thrown" && this.state.own_turn) return this.send({ step, cards: this.hand.choice });
    const done = (cards) => (dialog.close(), this.send({ step, cards }));
    const [first, second] = gems;
    const shown = (cards) =>
      button(cards.length ? cards.map((name) => chip(name, gems)) : t("no_gems"), () => done(cards.join(" ")), {
        "aria-label": cards.map((name) => spoken(name)).join(", ") || null,
      });
    const dialog =
      needs === "shown"
        ? sheet(t("which_shown"), h(".buttons", [[], [first], [second], [first, first], [first, second], [second, second]].map(shown)))
        : sheet(needs === "drawn" ? t("which_drawn") : t("which_thrown"), picker(done, gems));
  }
}
