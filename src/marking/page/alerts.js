// What a person must decide about the open student: notes, changed code, and markers who disagree.

/** @import {Child} from "./dom.js" */
/** @import {Asked, Mark, Version} from "./types.js" */
import { button, byId, element, fill, signed } from "./dom.js";
import { draftError, draftKey, getDraft, noteInput, saveDraft, valuesOf } from "./drafts.js";
import { current, edit, marksOf, WHOLE_CLASS, withComments, wording } from "./marks.js";
import { masked, maskedMessage } from "./masks.js";
import { act } from "./server.js";
import { state } from "./state.js";

export function renderAlerts() {
  const { marking } = state;
  const own = Object.values(marking?.marks ?? {}).map((versions) => conflict(state.student, versions));
  const row = state.rows.get(state.student);
  const shared = (row?.wordings ?? []).map((id) => conflict(WHOLE_CLASS, state.wordings[id] ?? []));
  const command = element("code", {}, state.class.grading_command);
  fill(
    byId("alerts"),
    marking?.needs_grading &&
      alert(
        "This result cannot be scored again",
        element("p", {}, "Comments are saved, but count only after you run ", command),
      ),
    own,
    shared,
    row?.is_outdated && changedCode(),
    marking?.questions.map(question),
  );
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
function alert(title, ...content) {
  return element("div", { class: "alert" }, element("b", {}, title), ...content);
}

function changedCode() {
  const confirm = () => {
    const marks = Object.entries(state.marking?.marks ?? {}).filter(([, versions]) => {
      const mark = versions.length === 1 ? current(versions) : null;
      const isAboutCode = mark && mark.kind !== "decision" && mark.kind !== "dismissal";
      return isAboutCode && mark.submission !== state.marking?.submission;
    });
    return marks.map(([key, versions]) => edit(key, current(versions)));
  };
  return alert(
    "The code has changed since it was marked",
    element("p", {}, "The marks were kept, and still count. Change those that no longer fit."),
    button("confirm marks", "The marks are right", () => act("confirming the marks", confirm)),
  );
}

/** @param {Mark | null} mark */
function describe(mark) {
  const because = (/** @type {string} */ reason) => (reason ? `: ${masked(reason)}` : "");
  switch (mark?.kind) {
    case "criterion": {
      const criterion = state.marking?.criteria.find(({ name }) => name === mark.name);
      const points = criterion && mark.points !== null ? withComments(criterion, mark.points) : mark.points;
      return `${mark.name} ${points ?? "without points"}${because(mark.reason)}`;
    }
    case "score":
      return `Final score ${mark.points}${because(mark.reason)}`;
    case "wording":
      return `“${masked(mark.text)}”${mark.points === null ? "" : ` ${signed(mark.points)} on ${mark.criterion ?? "the total"}`}`;
    case "comment":
      return `The comment “${masked(wording(mark.wording)?.text ?? "")}”`;
    case "decision":
      return `Settled${because(mark.reason)}`;
    case "done":
      return "Done";
    default:
      return "Removed";
  }
}

/**
 * @param {string} student
 * @param {Version[]} versions
 */
function conflict(student, versions) {
  if (versions.length < 2 || ["decision", "dismissal"].includes(current(versions)?.kind ?? "")) return null;
  const choice = (/** @type {Version} */ { mark, marker, time }) => {
    const keep = () => act("choosing between markers", () => [{ student, before: marksOf(versions), after: mark }]);
    const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const words = element("span", {}, describe(mark), element("small", {}, [marker, when].filter(Boolean).join(", ")));
    return element("div", { class: "choice" }, words, button(`keep ${time} ${describe(mark)}`, "Keep this", keep));
  };
  return alert("Two markers disagree", versions.map(choice));
}

/** @param {Asked} asked */
function question({ question, key: markKey, reason, keys }) {
  const { note } = question;
  if (reason !== null) {
    const removals = () => keys.map((stored) => edit(stored, null));
    const reopen = button(`reopen ${note}`, "Reopen", () => act("reopening a question", removals), { class: "plain" });
    return element(
      "p",
      { class: "note" },
      `${maskedMessage(note)} Settled${reason ? `: ${masked(reason)}` : "."} `,
      reopen,
    );
  }
  const key = draftKey(`decision ${note}`);
  const draft = getDraft(key);
  const form = element(
    "form",
    {
      class: "choice",
      input: (/** @type {Event} */ event) => noteInput(key, { fields: {}, before: [] }, event),
      submit: (/** @type {Event} */ event) => {
        event.preventDefault();
        const settle = (typed = "") => [edit(markKey, { kind: "decision", ...question, reason: typed.trim() })];
        if (getDraft(key)) saveDraft(key, "settling a question", (latest) => settle(valuesOf(latest).reason));
        else act("settling a question", () => settle());
      },
    },
    element("input", {
      name: "reason",
      value: draft?.typed?.reason,
      "data-key": key,
      autocomplete: "off",
      "aria-label": "What you decided",
      placeholder: "What you decided, for staff",
    }),
    element("button", { type: "submit", "data-key": `${key} submit` }, "Settle"),
  );
  return alert("For a person to decide", element("p", {}, maskedMessage(note)), form, draftError(draft));
}
