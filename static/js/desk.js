// The desk, where a person answers: the next piece of work appears by itself.

import { draftsUnder, forget, isTypedIn } from "./drafts.js";
import { on } from "./on.js";

// The second half of a double click must not land on the next ballot.
const SETTLING = 600;
const desk = document.getElementById("desk");
const note = document.getElementById("desk-note");
let latest, loaded;

function catchUp() {
  const shown = desk.firstElementChild?.dataset.step;
  // Typed text is never pulled away. If it is too late, sending it says so and hands it back.
  if (!latest || !shown || shown === latest || isTypedIn(desk)) return;
  if (desk.querySelector(".htmx-request")) return;
  latest = null;
  htmx.ajax("GET", desk.getAttribute("hx-get"), { source: desk, values: { showing: shown } });
}

function showUnsent() {
  const open = desk.querySelector("[data-draft]")?.dataset.draft;
  for (const [key, texts] of draftsUnder(desk.dataset.drafts)) {
    const typed = Object.values(texts).filter((text) => text && text !== true);
    if (key === open || !typed.length) continue;
    const box = document.getElementById("unsent").content.firstElementChild.cloneNode(true);
    box.dataset.unsent = key;
    box.querySelector("textarea").value = typed.join("\n\n");
    note.append(box);
  }
}

if (desk) {
  document.addEventListener("step", ({ detail }) => {
    latest = detail;
    catchUp();
  });

  desk.addEventListener("htmx:afterSwap", ({ target, detail }) => {
    if (target !== desk) return;
    const buttons = desk.querySelectorAll("button[data-key]");
    for (const button of buttons) button.disabled = true;
    setTimeout(() => buttons.forEach((button) => (button.disabled = false)), SETTLING);
    if (!loaded) showUnsent();
    loaded = true;
    if (detail.requestConfig.verb === "post") {
      note.scrollIntoView({ block: "nearest" });
      desk.querySelector("h2")?.focus({ preventScroll: true });
    } else if (desk.querySelector(".turn")) {
      // Above new work, thanks for the last would read as thanks for this.
      note.querySelector(".success")?.remove();
    }
  });
  desk.addEventListener("htmx:afterSettle", catchUp);

  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("textarea, input[type=text], dialog *");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const buttons = [...desk.querySelectorAll("button[data-key]")];
    buttons.find((button) => button.dataset.key === event.key.toLowerCase())?.click();
  });

  // Enter would press the form's first button, and so cast a vote that nobody meant.
  on("keydown", "#desk input", (_, event) => event.key === "Enter" && event.preventDefault());
  on("click", "button[data-key]", (_, event) => event.detail > 1 && event.preventDefault());

  on("click", "[data-discard]", (button) => {
    const box = button.closest("[data-unsent]");
    forget(box.dataset.unsent);
    box.remove();
  });
}
