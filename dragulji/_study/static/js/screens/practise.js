// Drills: one choice from a real deal, then its price and its reasons.

import { complain, post } from "../api.js";
import { blocks } from "../blocks.js";
import { rich } from "../cards.js";
import { button, field, fold, h, icon, put, segments, select, shortcuts } from "../dom.js";
import { Felt } from "../felt.js";
import { Hand } from "../hand.js";
import { showingRules } from "../house.js";
import { prices, reasons } from "../prices.js";
import { prefer, preference, setup, t } from "../words.js";
import { recordAddress } from "./opening.js";

const KINDS = { mixed: "kind_mixed", pass: "kind_pass", drop: "kind_drop", draw: "kind_draw", discard: "kind_discard" };
const KEYS = { s: "stock", p: "pile", k: "keep" };

export async function practise(screen) {
  await new Practice(screen).next();
}

class Practice {
  constructor({ root, signal }) {
    Object.assign(this, { signal, right: 0, answered: 0, wanted: preference("drills", { kind: "mixed", players: 4 }) });
    [this.stage, this.side] = [h(".stage"), h(".feedback")];
    const want = (key) => (value) => {
      prefer("drills", Object.assign(this.wanted, { [key]: value }));
      this.coming = null;
      this.next().catch(complain);
    };
    const kinds = segments(t("drill_kind"), Object.entries(KINDS).map(([kind, key]) => [kind, t(key)]), this.wanted.kind, want("kind"));
    const players = field(t("players"), select(setup.players.map((n) => [n, n]), this.wanted.players, want("players")));
    put(root, h(".page.wide.practice", h("h1.unseen", t("tab_practise")), h(".drill-choices", kinds, players), h(".columns", this.stage, this.side)));
    shortcuts(signal, (key, event) => this.key(key, event));
  }

  fetch() {
    return post("drills", this.wanted, this.signal);
  }

  async next() {
    const coming = (this.latest = this.coming ?? this.fetch());
    Object.assign(this, { coming: null, drill: null, isMarked: false });
    this.stage.inert = true;
    put(this.side, h(".panel.working", h("span", t("finding_drill")), h("progress", { "aria-label": t("finding_drill") })));
    const drill = await coming.catch((error) => (put(this.side), complain(error)));
    if (!drill || coming !== this.latest) return;
    const { view } = (this.drill = drill);
    showingRules(drill.rules);
    this.actions = h(".actions");
    this.hand = new Hand({ onselect: () => this.drawActions(), onplay: () => this.answer(`discard ${this.hand.choice}`) });
    const felt = new Felt(this.hand.element, this.actions);
    const draw = (action) => (drill.kind === "draw" ? () => this.answer(action) : null);
    const title = [t("seat_of", { seat: view.seat, players: view.seats.length }), t("round_n", view), drill.tries && t("came_back")];
    const score = this.answered > 0 && h("span", t("score", this));
    felt.element.prepend(h(".table-head", h("h2", title.filter(Boolean).join(" · ")), score));
    put(this.stage, felt.element);
    this.stage.inert = false;
    felt.show(view, { stock: draw("stock"), pile: draw("pile") });
    felt.say(drill.question);
    this.hand.show(view.hand, view.gems);
    put(this.side, h("p.panel.note.wide-only", t("drill_help")));
    scrollTo(0, 0);
  }

  drawActions() {
    const { kind, legal, view } = this.drill ?? {};
    if (!kind || this.isMarked) return;
    const { choice } = this.hand;
    const offer = (action, label) =>
      button(rich(label, view.gems), () => this.answer(action), { class: "primary", "data-action": action, disabled: !legal.includes(action) });
    const discard = `discard ${choice}`;
    const throwing = () => (legal.includes(discard) ? t("throw", { card: choice }) : choice ? t("just_taken", { card: choice }) : t("choose_card"));
    const offers = {
      pass: () => [offer("pass", t("pass")), offer("keep", t("keep"))],
      drop: () => [offer("drop", t("drop")), offer("keep", t("play_on"))],
      draw: () => [offer("stock", t("draw_short")), offer("pile", t("take", { card: view.pile.at(-1) }))],
      discard: () => offer(discard, throwing()),
    };
    put(this.actions, offers[kind]());
  }

  key(key, event) {
    if (this.isMarked) return key === "n" && this.next();
    if (key === "l") this.answer(this.drill?.kind);
    else if (KEYS[key]) this.answer(KEYS[key]);
    else if (key.match(/^arrow(left|right)$/) && this.drill && !event.defaultPrevented && !event.target.matches("input")) {
      this.hand.select(this.hand.selected ?? this.hand.faces[0]);
      this.hand.focus();
    }
  }

  async answer(action) {
    const { drill } = this;
    if (this.isMarked || !drill?.legal.includes(action)) return;
    this.isMarked = true;
    try {
      const marked = await post(`drills/${drill.id}`, { action, tries: drill.tries }, this.signal);
      if (drill === this.drill) this.mark(marked, action);
    } catch (error) {
      this.isMarked = false;
      complain(error);
      if (error.status === 409) this.next();
    }
  }

  mark(marked, action) {
    const { gems } = this.drill.view;
    this.answered += 1;
    this.right += marked.right;
    (this.coming = this.fetch()).catch(() => {}); // found while this answer is read; `next` tells of a failure
    this.hand.mark(marked.best.split(" ")[1], "advised");
    this.actions.hidden = true;
    const next = button(t("next_drill"), () => this.next(), { class: "primary", "data-control": "next" });
    const { says, blocks: working } = marked.card;
    const title = h("h2.mark", { class: marked.right ? "gain" : "loss" }, icon(marked.right ? "tick" : "close"), marked.right ? t("right") : t("wrong"));
    const panel = h(
      "section.panel",
      h("div", { role: "status" }, title, h("p.lead", rich(marked.verdict, gems))),
      reasons(marked.reasons, gems),
      prices(marked.options, marked.note, gems, action),
      h(".pocket", h("p", rich(says, gems)), working.length > 0 && fold(t("pocket_card"), blocks(working, gems))),
      !marked.right && h("p.note", t("will_return")),
      h("a", { href: recordAddress(marked.record, marked.rules, marked.opponents) }, t("play_out")),
    );
    put(this.side, panel, h(".sticky", next));
    next.focus({ preventScroll: true });
    if (title.getBoundingClientRect().top > innerHeight / 2) panel.scrollIntoView({ block: "nearest" });
  }
}
