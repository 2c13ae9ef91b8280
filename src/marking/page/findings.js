// A linter's findings, each of which a marker can dismiss.

import { button, element } from "./dom.js";
import { current, edit, versionsAt } from "./marks.js";
import { maskedMessage } from "./masks.js";
import { act } from "./server.js";

/**
 * @param {string} id
 * @param {string} message
 */
export function findingView(id, message) {
  const key = `dismissal ${id}`;
  const isDismissed = current(versionsAt(key)) !== null;
  const toggle = () =>
    isDismissed
      ? act("restoring a finding", () => [edit(key, null)])
      : act("dismissing a finding", () => [edit(key, { kind: "dismissal", finding: id })]);
  return element(
    "p",
    { class: isDismissed ? "failure linted dismissed" : "failure linted" },
    element("span", {}, maskedMessage(message)),
    button(key, isDismissed ? "Restore" : "Dismiss", toggle, { class: "plain" }),
  );
}
