// The Ring editor's seats. Every row is in the page, and one that seats nobody is hidden.

import { changed, on } from "./on.js";

const rows = () => [...document.querySelectorAll(".seat-row")];

on("click", "[data-add-seat]", (button) => {
  const seated = rows().filter((row) => !row.hidden);
  const row = rows().find((each) => each.hidden);
  const who = row.querySelector("select");
  const times = ({ value }) => seated.filter((each) => each.querySelector("select").value === value).length;
  // The model that is seated least. Failing that, a program or person who has no seat yet.
  const free = [...who.options].filter((each) => each.value.startsWith("model-") || (each.value && !times(each)));
  const models = free.filter((each) => each.value.startsWith("model-")).sort((a, b) => times(a) - times(b));
  who.value = (models[0] ?? free[0])?.value ?? "";
  row.hidden = false;
  who.focus();
  changed(button.form);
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

// After Back, a browser puts in what was chosen, but does not show the rows again.
addEventListener("pageshow", () => {
  for (const row of rows()) row.hidden = !row.querySelector("select").value;
});
