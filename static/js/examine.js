// A person examines one finding at a time. All are in one form, which is kept as a draft.

import { on } from "./on.js";

const sheetsOf = (pager) => [...pager.querySelectorAll("[data-sheet]")];
const isJudged = (sheet) => sheet.querySelector(".verdict-choice :checked");

function turnTo(pager, at) {
  const sheets = sheetsOf(pager);
  const last = sheets.length - 1;
  sheets.forEach((sheet, n) => sheet.classList.toggle("current", n === at));
  pager.querySelector("[data-turn='-1']").disabled = at === 0;
  for (const onward of pager.querySelectorAll("[data-turn='1'], [data-turn=last]")) onward.hidden = at === last;
  pager.querySelector("[data-send]").hidden = at < last;
  const judged = sheets.filter(isJudged).length;
  const rest = judged < last ? " The rest count as unsure." : "";
  pager.querySelector("[data-tally]")?.replaceChildren(`You have judged ${judged} of ${last}.${rest}`);
  return sheets[at];
}

on("click", "[data-turn]", (button, event) => {
  const pager = button.closest("[data-pager]");
  const sheets = sheetsOf(pager);
  const now = sheets.findIndex((sheet) => sheet.matches(".current"));
  const { turn } = button.dataset;
  // The second half of a double click must not pass over a finding.
  if (event.detail > 1) return;
  const title = turnTo(pager, turn === "last" ? sheets.length - 1 : now + Number(turn)).querySelector("h3");
  title.focus({ preventScroll: true });
  title.scrollIntoView();
});
on("click", "[data-send]", (_, event) => event.detail > 1 && event.preventDefault());

// By now the draft is restored, so the work goes on after the last verdict.
document.addEventListener("htmx:load", ({ target }) => {
  const pager = target.querySelector?.("[data-pager]");
  if (!pager) return;
  const sheets = sheetsOf(pager);
  const refused = pager.closest("form").querySelector(".notice.error");
  const faulty = sheets.findIndex((sheet) => sheet.querySelector(".fault"));
  if (faulty >= 0) turnTo(pager, faulty);
  else turnTo(pager, refused ? sheets.length - 1 : sheets.findLastIndex(isJudged) + 1);
});

// The server takes only so many fields, and most boxes of a long review are empty.
on("htmx:configRequest", "form:has(.new-findings)", (_, { detail }) => {
  for (const [name, value] of [...detail.formData]) if (value === "") detail.formData.delete(name);
});
