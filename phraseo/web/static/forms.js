// Sending forms once, and keeping what was typed or ticked until it is sent.
"use strict";

// What is kept belongs to one tab and one person.
const kept = {
  name: (key) => `${document.body.dataset.person}\n${key}`,
  get: (key) => JSON.parse(sessionStorage.getItem(kept.name(key))) ?? {},
  set(key, value) {
    if (Object.keys(value).length) sessionStorage.setItem(kept.name(key), JSON.stringify(value));
    else sessionStorage.removeItem(kept.name(key));
  },
};

function firstValue(field) {
  if (!field.options) return field.defaultValue;
  return ([...field.options].find((each) => each.defaultSelected) ?? field.options[0])?.value;
}

function keepDraft(form) {
  const [key, fields, draft] = [form.dataset.keep, all(FIELDS, form), kept.get(form.dataset.keep)];
  const restored = fields.filter((field) => draft[field.name] && draft[field.name].typed !== field.value);
  const store = () => kept.set(key, Object.fromEntries(fields
    .filter((field) => field.value !== firstValue(field))
    .map((field) => [field.name, { typed: field.value, first: firstValue(field) }])));
  if (restored.length) {
    const overtaken = restored.filter((field) => draft[field.name].first !== firstValue(field));
    const said = overtaken.map((field) => ` Someone has meanwhile saved: “${firstValue(field)}”.`);
    const note = made("p", { className: "notice wide", textContent: `What you typed here is not saved yet.${said.join("")} ` });
    const discard = made("button", { type: "button", className: "small", textContent: "Discard it" });
    discard.addEventListener("click", () => {
      form.reset();
      store();
      note.remove();
    });
    for (const field of restored) field.value = draft[field.name].typed;
    note.append(discard);
    form.append(note);
    form.closest("details")?.setAttribute("open", "");
  }
  form.addEventListener("input", store);
  form.addEventListener("submit", () => kept.set(key, {}));
}
all("[data-keep]").forEach(keepDraft);
const hasDrafts = () => all("[data-keep]").some((form) => Object.keys(kept.get(form.dataset.keep)).length);

// Ticks outlast a turn of the page or another filter, and are all sent together.
function keepTicks(form) {
  const [key, boxes, tally] = [form.dataset.ticks, all("[name=line]", form), form.querySelector("output")];
  const elsewhere = () => Object.keys(kept.get(key)).filter((line) => !boxes.some((box) => box.value === line));
  function show() {
    const ticks = kept.get(key);
    for (const box of boxes) box.checked = box.value in ticks;
    const [total, others] = [Object.keys(ticks).length, elsewhere().length];
    tally.value = total ? `${total} ticked${others ? `, ${others} of them on other pages` : ""}` : "";
    form.querySelector("[type=reset]").hidden = !total;
  }
  form.addEventListener("change", () => {
    const lines = [...elsewhere(), ...boxes.filter((box) => box.checked).map((box) => box.value)];
    kept.set(key, Object.fromEntries(lines.map((line) => [line, true])));
    show();
  });
  form.addEventListener("reset", () => {
    kept.set(key, {});
    show();
  });
  form.addEventListener("submit", () => {
    form.prepend(...elsewhere().map((value) => made("input", { type: "hidden", name: "line", value })));
    kept.set(key, {});
  });
  show();
}
all("[data-ticks]").forEach(keepTicks);

let sending = false;
let unsent = 0;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post" || event.defaultPrevented) return;
  if (sending) event.preventDefault();
  sending = true;
  setTimeout(() => { sending = false; }, 3000);
});
addEventListener("beforeunload", (event) => {
  if (unsent || (hasDrafts() && !sending)) event.preventDefault();
});

function complain(form, text) {
  form.querySelector(".problem")?.remove();
  if (text) form.append(made("p", { className: "problem wide", role: "alert", textContent: text }));
}

// Triage moves on at once, and sends its verdicts in the order in which they were given.
let verdicts = Promise.resolve();
async function judge(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  try {
    const response = await fetch(form.action, { method: "POST", headers: { Accept: "application/json" }, body });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    form.elements.seen.value = answer.seen;
    for (const each of all("button", form)) each.setAttribute("aria-pressed", each === button);
    form.querySelector(".tag")?.remove();
    complain(form, "");
  } catch (error) {
    complain(form, `Not saved. ${error.message}`);
  }
  unsent -= 1;
}
const rows = all("[data-verdict], [data-end]");
for (const row of rows) {
  row.addEventListener("focusin", () => history.replaceState({ row: row.getAttribute("aria-label") }, ""));
  row.addEventListener("submit", (event) => {
    const previewed = event.submitter?.value === "join";
    if (previewed && !unsent) return;
    event.preventDefault();
    if (previewed) {
      verdicts.then(() => setTimeout(() => row.requestSubmit(event.submitter)));
      return;
    }
    unsent += 1;
    verdicts = verdicts.then(() => judge(row, event.submitter));
    row.focus();
    step(1);
  });
}
(rows.find((row) => row.getAttribute("aria-label") === history.state?.row)
  ?? rows.find((row) => !row.elements?.seen.value))?.focus();

// A large upload shows how far it has come, and can be stopped.
for (const form of all("[data-upload]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [most, status] = [Number(form.dataset.upload), form.querySelector("[data-status]")];
    if (!status.hidden) return;
    if ([...form.elements.file.files].reduce((sum, file) => sum + file.size, 0) > most) {
      complain(form, `An upload may hold ${most / 1e9} GB.`);
      return;
    }
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("POST", form.action);
    request.setRequestHeader("Accept", "application/json");
    request.upload.onprogress = ({ loaded, total }) => { status.querySelector("progress").value = loaded / total; };
    status.querySelector("button").onclick = () => request.abort();
    request.onabort = () => complain(form, "The upload was cancelled.");
    request.onerror = () => complain(form, "The upload was broken off. Try again.");
    request.onloadend = () => {
      unsent -= 1;
      status.hidden = true;
      if (request.status === 201) location.assign(request.getResponseHeader("Location"));
      else if (request.status) complain(form, request.response?.error ?? `The server refused it: ${request.statusText}.`);
    };
    unsent += 1;
    status.hidden = false;
    complain(form, "");
    request.send(new FormData(form));
  });
}

// Another kind of file has other settings.
for (const menu of all("[data-resend]")) {
  menu.addEventListener("change", () => menu.form.requestSubmit(menu.form.querySelector("[value=look]")));
}
