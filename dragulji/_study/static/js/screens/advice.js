// The answer to a question, which sharpens as its parts come in.

import { complain, sentence, stream } from "../api.js";
import { blocks, note } from "../blocks.js";
import { melds, rich } from "../cards.js";
import { button, fold, h, put } from "../dom.js";
import { reasons, verdict } from "../prices.js";
import { t } from "../words.js";

const MOST_OUTS = 21; // more are folded away: far from going out, nearly any card helps

export class Answer {
  constructor(signal, { showsHand }) {
    [this.verdict, this.foot, this.facts, this.details] = [h(".verdict"), h("div"), h("div"), h("div")];
    this.element = h("section.panel.answer", h("h2", t("advice")), this.verdict, this.foot, this.facts, this.details);
    // On a phone the answer lies below the fold, so its verdict is also shown near the question.
    this.gist = h("button.gist.narrow-only", { type: "button", onclick: () => this.element.scrollIntoView() });
    Object.assign(this, { showsHand, gems: [], running: new AbortController() });
    signal.addEventListener("abort", () => this.running.abort());
  }

  wait(text) {
    this.running.abort();
    this.running = new AbortController();
    this.element.dataset.state = "waiting";
    this.isFinal = false;
    put(this.verdict, text && h("p.note", text));
    for (const part of [this.gist, this.foot, this.facts, this.details]) put(part);
  }

  async ask(question, gems, deep = false) {
    if (deep) this.running = new AbortController();
    else this.wait();
    const running = this.running;
    const stop = button(t("stop"), () => (running.abort(), finish()));
    const finish = (stopped) => {
      this.element.dataset.state = this.isFinal ? "done" : "stopped";
      put(this.foot, note(stopped), h(".buttons", button(t("sharpen"), () => this.ask(question, this.gems, true))));
    };
    this.gems = gems;
    this.element.dataset.state = "working";
    put(this.foot, h(".working", h("span", t("rolling")), h("progress", { "aria-label": t("rolling") }), stop));
    try {
      let stopped;
      for await (const part of stream("advice", { ...question, deep }, running.signal)) {
        stopped = part.stopped;
        this.take(part);
      }
      finish(stopped);
    } catch (error) {
      if (!error.status) return running.signal.aborted ? null : (put(this.foot), complain(error));
      this.element.dataset.state = "refused";
      put(this.gist, h("span.loss", rich(sentence(error.message), this.gems)));
      put(this.foot, h("p.problem", { role: "alert" }, rich(sentence(error.message), this.gems)));
    }
  }

  take({ facts, advice, details, hand }) {
    if (facts) this.drawFacts(facts);
    if (advice) {
      const wasOpen = this.verdict.querySelector("details")?.open;
      this.isFinal = Boolean(details);
      const caution = () => !this.isFinal && h("span.unfinished", t("unfinished"));
      const assumed = advice.assumptions?.length > 0 && [h("h3", t("assumed")), reasons(advice.assumptions, this.gems)];
      put(this.verdict, caution(), verdict(advice, this.gems), assumed);
      put(this.gist, caution(), rich(advice.verdict, this.gems), h("b", t("see_advice")));
      if (wasOpen) this.verdict.querySelector("details")?.setAttribute("open", "");
    }
    if (details) put(this.details, fold(t("all_figures"), blocks(details, this.gems)));
    if (hand) this.details.append(fold(t("hand_in_full"), blocks(hand, this.gems)));
  }

  drawFacts({ gems, hand, after, outs, copies, odds }) {
    this.gems = gems;
    const each = Object.entries(outs).map(([name, left]) => ({ cards: [name], label: `×${left}` }));
    const pictured = h(".baize.small.outs", melds(each, gems));
    put(
      this.facts,
      h("h3", hand.standing),
      this.showsHand && h(".baize.small", melds(hand.groups, gems)),
      each.length > 0 && [h("h3", t("outs")), note(t("outs_are")), h("p", rich(`${after} ${copies}`, gems)), each.length > MOST_OUTS ? fold(t("all_outs"), pictured) : pictured],
      h("h3", t("meld_odds")),
      blocks(odds, gems),
    );
  }
}
