// A real deal, followed turn by turn, or a record that was opened. Its text is in the address.

import { complain, post, Refusal, sentence } from "../api.js";
import { button, field, h, put, saveFile } from "../dom.js";
import { Felt, turnList } from "../felt.js";
import { Hand } from "../hand.js";
import { houseForm, rulesIn, showingRules } from "../house.js";
import { rivalsField, rivalsIn } from "../rivals.js";
import { t } from "../words.js";
import { Answer } from "./advice.js";
import { recordAddress } from "./opening.js";
import { reviewPanel } from "./review.js";
import { TurnPad } from "./turn.js";

export async function follow(screen) {
  await new Following(screen).send({});
}

class Following {
  constructor({ root, query, signal, remember }) {
    Object.assign(this, { signal, remember, record: query.get("record"), rules: rulesIn(query.get("rules") ?? "?") });
    this.opponents = rivalsIn(query);
    this.pad = new TurnPad((fields) => this.send(fields));
    this.hand = new Hand({ onselect: () => this.pad.draw(this.hand.choice), onplay: () => this.pad.discard() });
    [this.side, this.log, this.problem] = [h("div"), h("div"), h("div")];
    this.answer = new Answer(signal, { showsHand: false });
    this.felt = new Felt(this.hand.element, this.answer.gist);
    this.table = h(".real-table", { hidden: true }, this.felt.element, this.pad.element);
    this.text = h("textarea", { rows: 10, spellcheck: "false" });
    const buttons = [
      button(t("read_record"), () => this.send({ record: this.text.value })),
      button(t("save_record"), () => saveFile("dragulji.txt", this.record, "text/plain")),
      h("a.button", { href: "#/ask" }, t("start_again")),
    ];
    const record = h(
      "section.panel",
      h("h1", t("record")),
      this.problem,
      this.log,
      field(t("record_text"), this.text),
      h(".buttons", buttons),
      rivalsField(this.opponents, (rivals) => ((this.opponents = rivals), this.send({}))),
      (this.house = h("div")),
    );
    this.drawHouse(this.rules);
    this.text.value = this.record;
    put(root, h(".page.wide", h(".columns.following", this.table, this.side, record)));
  }

  async send(fields) {
    if (this.busy) return;
    this.busy = true;
    try {
      this.show(await post("records/follow", { record: this.record, rules: this.rules, ...fields }, this.signal));
    } catch (error) {
      if (fields.step || "turn" in fields || !(error instanceof Refusal)) complain(error);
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
    this.table.hidden = false;
    showingRules(this.rules);
    this.felt.show(view);
    this.pad.show(state);
    this.hand.element.hidden = !view.hand;
    if (view.hand) this.hand.show(view.hand, view.gems);
    this.hand.select(null);
    put(this.problem);
    put(this.log, view.turns.length > 0 && h("p.note", t("mend_help")), turnList(view.turns, view.gems, (at) => this.pad.mend(at)));
    this.reviewing?.abort();
    this.reviewing = new AbortController();
    this.signal.addEventListener("abort", () => this.reviewing.abort());
    const subject = { record, rules: this.rules, opponents: this.opponents };
    const review = state.can_review && reviewPanel(t("review"), subject, this.reviewing.signal, { waits: steps.length > 0 });
    put(this.side, steps.length > 0 && this.answer.element, review);
    if (state.own_turn) this.answer.ask(subject, view.gems);
    else this.answer.wait(t("advice_later"));
  }
}
