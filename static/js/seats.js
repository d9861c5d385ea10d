// The Ring editor's seats. Every row is in the page, and one that seats nobody is hidden.

import { changed, on } from "./on.js";

const rows = () => [...document.querySelectorAll(".seat-row")];

on("click", "[data-add-seat]", (button, event) => {
  event.preventDefault();
  const seated = rows().filter((row) => !row.hidden);
  const row = rows().find((each) => each.hidden);
  const who = row.querySelector("select");
  const times = ({ value }) => seated.filter((each) => each.querySelector("select").value === value).length;
  // The model that is seated least. Failing that, a program or person who has no seat yet.
  const free = [...who.options].filter((each) => each.value.startsWith("model-") || (each.value && !times(each)));
  const models = free.filter((each) => each.value.startsWith("model-")).sort((a, b) => times(a) - times(b));
  who.value = button.dataset.addSeat || ((models[0] ?? free[0])?.value ?? "");
  row.hidden = false;
  (button.dataset.addSeat ? row.querySelector("[type=email]") : who).focus();
  changed(who.form);
});

on("click", "[data-remove-seat]", (button) => {
  const row = button.closest(".seat-row");
  const [who, job] = row.querySelectorAll("select");
  who.value = row.querySelector("textarea").value = "";
  job.selectedIndex = 0;
  row.querySelector("input").value = 1;
  row.hidden = true;
  button.form.querySelector("[data-add-seat]").focus();
  changed(button.form);
});

// Going back, or a kept draft, puts in what was chosen, but does not show or hide the rows.
function showTaken() {
  for (const row of rows()) row.hidden = !row.querySelector("select").value;
}
addEventListener("pageshow", showTaken);
document.getElementById("editor")?.addEventListener("restored", showTaken);
