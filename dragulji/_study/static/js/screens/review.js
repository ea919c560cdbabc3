// A review: the quick one at once, and with rollouts when asked.

import { complain, sentence, stream } from "../api.js";
import { blocks, note } from "../blocks.js";
import { button, h, put, saveFile } from "../dom.js";
import { t } from "../words.js";

/** One that `waits` starts at a press. */
export function reviewPanel(title, subject, signal, { waits = false, onverdict } = {}) {
  const [body, foot] = [h(".review"), h("div")];
  let page = null;

  async function run(deep) {
    const running = new AbortController();
    signal.addEventListener("abort", () => running.abort());
    const bar = h("progress", { "aria-label": t("reviewing") });
    put(foot, h(".working", h("span", t("reviewing")), bar, button(t("stop"), () => running.abort())));
    let [isDone, stopped] = [false, null];
    try {
      for await (const part of stream("review", { ...subject, deep }, running.signal)) {
        if (part.share) bar.value = part.share;
        stopped = part.stopped;
        if (!part.blocks) continue;
        [page, isDone] = [part.page, true];
        put(body, blocks(part.blocks));
        onverdict?.(part.verdict);
      }
    } catch (error) {
      if (error.status === 400) put(body, h("p.problem", sentence(error.message)));
      else complain(error);
    }
    offer(deep && isDone, stopped);
  }

  function offer(isDeep, stopped) {
    const more = page
      ? [!isDeep && button(t("review_deeper"), () => run(true)), button(t("save_review"), () => saveFile("dragulji-review.html", page, "text/html"))]
      : button(t("review_now"), () => run(false));
    put(foot, note(stopped), h(".buttons", more));
  }

  if (waits) offer();
  else run(false);
  return h("section.panel", h("h2", title), body, foot);
}
