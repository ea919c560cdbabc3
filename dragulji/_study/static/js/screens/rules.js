// The rules, for a newcomer.

import { post } from "../api.js";
import { blocks } from "../blocks.js";
import { h, put } from "../dom.js";
import { shownRules } from "../house.js";
import { t } from "../words.js";

export async function rules({ root, signal }) {
  const { sections, gems } = await post("rules", { rules: shownRules() }, signal);
  const panels = sections.map((section) => h("section.panel", blocks(section, gems, "h2")));
  put(root, h(".page.lesson", h("h1", t("rules_title")), panels, h("a.button.primary.broad", { href: "#/play" }, t("try_a_deal"))));
}
