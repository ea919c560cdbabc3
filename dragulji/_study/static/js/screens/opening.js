// Opening a record. Its text goes into the address, with its rules and its rivals.

import { complain, post, toast } from "../api.js";
import { button, field, h } from "../dom.js";
import { rulesText } from "../house.js";
import { setup, t } from "../words.js";

export function recordAddress(record, rules, opponents) {
  const fields = Object.entries({ record, rules: rulesText(rules), opponents });
  return `#/ask?${new URLSearchParams(fields.filter(([, value]) => value))}`;
}

/** A button that opens a file, and if wanted a box to paste into. The file's name is not sent. */
export function openRecord(settingNow, canPaste) {
  const open = async (file) => {
    if (file.size > setup.most_bytes) return toast(t("too_large", { most: setup.most_bytes / 1000 }));
    const setting = settingNow();
    const opened = ({ record, rules }) => (location.hash = recordAddress(record, rules, setting.opponents));
    await post(`records/open?${new URLSearchParams({ fields: JSON.stringify({ rules: setting.rules }) })}`, file).then(opened, complain);
  };
  const input = h("input", { type: "file", accept: ".txt,.json", hidden: true, onchange: () => open(input.files[0]).then(() => (input.value = "")) });
  const text = h("textarea", { rows: 5, spellcheck: "false" });
  const read = canPaste && button(t("read_record"), () => open(new Blob([text.value])));
  return [canPaste && field(t("paste_record"), text), h(".buttons", read, button(t("open_record"), () => input.click()), input)];
}
