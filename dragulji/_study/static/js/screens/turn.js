// Entering one turn of a real deal, and mending an earlier one.

import { chip, rich, spoken } from "../cards.js";
import { button, h, put, segments, sheet } from "../dom.js";
import { picker } from "../picker.js";
import { t } from "../words.js";

const UNSEEN = "?";

/** A tap on the keypad is a whole turn. Every control keeps its place from turn to turn. */
export class TurnPad {
  constructor(send) {
    [this.prompt, this.actions, this.keypad] = [h("p.prompt", { "aria-live": "polite" }), h(".actions.slotted"), h("div")];
    Object.assign(this, { send, element: h(".turn-pad.baize", this.prompt, this.actions, this.keypad) });
  }

  show(state) {
    const { gems } = state.view;
    if (String(gems) !== String(this.state?.view.gems)) put(this.keypad, picker((name) => this.pick(name), gems));
    Object.assign(this, { state, tookPile: false, choice: null });
    this.draw();
  }

  step(...names) {
    return this.state.steps.find((each) => names.includes(each.step));
  }

  get keyed() {
    return this.step(this.tookPile ? "pile" : "stock") ?? (!this.state.own_turn && this.step("discard"));
  }

  pick(cards) {
    if (this.keyed) this.send({ step: this.keyed.step, cards });
  }

  /** `choice` is the card chosen in the player's own hand. */
  draw(choice = this.choice) {
    this.choice = choice;
    const { view, steps, own_turn: isOwn } = this.state;
    const mover = { player: view.seats[view.turn - 1]?.name };
    const throws = isOwn && this.step("discard");
    put(this.prompt, !steps.length ? t("deal_over") : throws ? t("prompt_discard") : isOwn ? t("follow_own", view) : t("follow_rival", mover));
    this.keypad.inert = !this.keyed;
    const offer = (action, label, isOpen, onclick, more) =>
      button(rich(label, view.gems), onclick, { class: "quiet", "data-action": action, disabled: !isOpen, ...more });
    const [pile, leave] = [this.step("pile"), this.step("pass", "drop")];
    const out = this.step("out", this.tookPile ? "pile out" : "stock out");
    const take = () => (pile.needs ? ((this.tookPile = !this.tookPile), this.draw()) : this.send({ step: "pile" }));
    const taking = view.top_unseen || !pile ? t("took_pile") : t("step_pile", { card: view.pile.at(-1) });
    put(
      this.actions,
      throws
        ? offer("discard", choice ? t("throw", { card: choice }) : t("choose_card"), choice, () => this.discard(), { class: "primary" })
        : offer("pile", taking, pile, take, { "aria-pressed": this.tookPile }),
      offer("unseen", t("not_seen"), !isOwn && this.keyed, () => this.pick(UNSEEN)),
      offer("undo", t("undo"), view.turns.length, () => this.send({ step: "undo" })),
      offer("leave", leave?.step === "drop" || view.round > 1 ? t("step_drop") : t("step_pass"), leave, () => this.leave(leave)),
      offer("went-out", t("step_out"), out && (!out.needs || choice), () => this.send({ step: out.step, cards: out.needs ? choice : "" })),
    );
  }

  discard() {
    if (this.state.own_turn && this.step("discard")) this.send({ step: "discard", cards: this.choice });
  }

  leave({ step, needs }) {
    if (!needs) return this.send({ step });
    const { gems } = this.state.view;
    const [first, second] = gems;
    const shown = (cards) =>
      button(cards.length ? cards.map((name) => chip(name, gems)) : t("no_gems"), () => (dialog.close(), this.send({ step, cards: cards.join(" ") })), {
        "aria-label": cards.map((name) => spoken(name)).join(", ") || null,
      });
    const dialog = sheet(t("which_shown"), h(".buttons", [[], [first], [second], [first, first], [first, second], [second, second]].map(shown)));
  }

  mend(at) {
    const { turns, gems, seat, hand } = this.state.view;
    const turn = turns[at];
    const isOwn = hand && turn.seat === seat;
    let [action, part] = [turn.action, "discard"];
    const done = (fields) => (dialog.close(), this.send({ turn: at, action, ...fields }));
    // The player's own draw from the stock is not whole until its card is named.
    const redraw = (chosen) => ((action = chosen), isOwn && chosen === "stock" ? parts.querySelector("input").click() : done());
    const parts = segments(t("keypad"), [["drawn", t("which_drawn")], ["discard", t("which_thrown")]], part, (chosen) => (part = chosen));
    const changes = ["stock", "pile"].includes(action) && [
      segments(t("turns"), [["stock", t("step_stock")], ["pile", t("took_pile")]], action, redraw),
      isOwn ? parts : h("p.note", t("which_thrown")),
      picker((name) => done({ [part]: name }), gems),
    ];
    const unseen = changes && !isOwn && button(t("not_seen"), () => done({ discard: UNSEEN }));
    const dialog = sheet(t("mend_turn"), h("p.lead", rich(turn.said, gems)), changes, h(".buttons", unseen, button(t("back_to_turn"), () => done({ back: true }))));
  }
}
