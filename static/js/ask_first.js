// The questions of "Check my question" are part of the form's draft, as their answers are.

import { changed, on } from "./on.js";

// The reply draws the boxes afresh, so what was typed meanwhile would be lost.
function lock(locked) {
  for (const box of document.querySelectorAll("[data-fact] textarea")) box.readOnly = locked;
}
on("htmx:beforeRequest", "#check-question", () => lock(true));
on("htmx:afterRequest", "#check-question", () => lock(false));
on("htmx:afterSwap", "#facts", (facts) => changed(facts.closest("form")));

// A restored draft's event does not bubble.
function showQuestions() {
  for (const row of document.querySelectorAll("[data-fact]")) {
    const [question, why] = row.querySelectorAll("input");
    const [label, hint] = row.children;
    if (label.textContent !== question.value) label.textContent = question.value;
    if (hint.textContent !== why.value) hint.textContent = why.value;
    row.hidden = !question.value;
  }
}
document.addEventListener("input", showQuestions, { capture: true });
showQuestions();
