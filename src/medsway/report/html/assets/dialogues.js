// Unpacks the dialogues of dialogues.py, and filters them. The filters live in the address, so Back and links work.

const PAGE = 12;

function fromBase64(encoded) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(encoded);
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

async function unpack() {
  const bytes = fromBase64(document.getElementById("pack").textContent);
  const lines = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  const [values, dialogues] = [[], []];
  for (const line of lines.split("\n").filter(Boolean)) {
    if (line[0] === "=") values.push(JSON.parse(line.slice(1)));
    else dialogues.push(JSON.parse(line));
  }
  for (const dialogue of dialogues) {
    dialogue.about = values[dialogue.about];
    const names = new Set(dialogue.steps.map((step) => step.name));
    for (const step of dialogue.steps) step.messages = step.messages.map((place) => values[place]);
    // A verdict may be named after the step that it grades, with a suffix.
    for (const seen of dialogue.seen)
      seen.at = [seen.step, seen.step.replace(/\/[^/]*$/, "")].find((name) => names.has(name));
  }
  const tests = Object.keys(NAMES.tests);
  const rank = (dialogue) => (dialogue.steps.length > 1 ? 0 : 1);
  return d3.sort(
    dialogues,
    rank,
    (dialogue) => dialogue.place,
    (dialogue) => tests.indexOf(dialogue.test),
    (dialogue) => dialogue.run,
  );
}

function valueOf(dialogue, seen, key) {
  if (key === "reply") return seen.status;
  return seen.facts[key] ?? dialogue.tags[key] ?? dialogue.tags[key.replace(/^tag_/, "")];
}

// A pair of numbers is a range: above the first, up to the second.
const fits = (value, wanted) =>
  Array.isArray(wanted) ? value !== null && wanted[0] < value && value <= wanted[1] : value === wanted;
const levelInWords = (level) => (Array.isArray(level) ? `${level[0] + 1} to ${level[1]}` : inWords(level));

function browse(dialogues) {
  const [section, form, list, more] = ["dialogues", "filters", "list", "more"].map((id) => document.getElementById(id));
  const offer = (name, all, choices) =>
    form.elements[name].append(new Option(all, ""), ...choices.map(([value, label]) => new Option(label, value)));
  const outcomes = new Set(dialogues.flatMap((dialogue) => dialogue.seen.map((seen) => seen.outcome)));
  offer("run", "All runs", [...NAMES.runs.entries()]);
  offer("test", "All tests", Object.entries(NAMES.tests));
  offer(
    "outcome",
    "Any outcome",
    Object.entries(OUTCOMES)
      .filter(([name]) => outcomes.has(name) || ["lost", "gained"].includes(name))
      .map(([name, [, words]]) => [name, words]),
  );
  let [by, found, showMore] = [{}, [], null];

  function entry(dialogue, isWanted, sought) {
    const { opening, branches } = branchesOf(dialogue);
    const where = [NAMES.tests[dialogue.test], dialogue.case, dialogue.repeat > 0 && `repeat ${dialogue.repeat + 1}`];
    const made = element(
      "details",
      "dialogue",
      element(
        "summary",
        "",
        element(
          "small",
          "",
          NAMES.runs.length > 1 && element("span", "named", markOf(dialogue.run), NAMES.runs[dialogue.run]),
          where.filter(Boolean).join(" · "),
        ),
        element("span", "title", dialogue.about.title),
        element(
          "span",
          "trails",
          opening.length && trail(dialogue, "first", opening),
          branches.map(([name, steps]) => trail(dialogue, name, steps)),
        ),
      ),
    );
    made.addEventListener("toggle", () => made.append(transcript(dialogue, isWanted, sought)), { once: true });
    return made;
  }

  function show() {
    const { run, test, outcome, text } = Object.fromEntries(new FormData(form));
    const sought = text.trim().toLowerCase();
    const candidates = dialogues.filter((one) => (!run || one.run === Number(run)) && (!test || one.test === test));
    // A figure may be broken down by something that no reply records.
    const keys = Object.keys(by).filter((key) =>
      candidates.some((one) => one.seen.some((seen) => valueOf(one, seen, key) !== undefined)),
    );
    const wantedIn = (dialogue) => (seen) =>
      (!outcome || seen.outcome === outcome) && keys.every((key) => fits(valueOf(dialogue, seen, key), by[key]));
    const says = (dialogue) =>
      dialogue.case.toLowerCase().includes(sought) ||
      dialogue.steps.some((step) => step.messages.some((one) => textOf(one).includes(sought))) ||
      dialogue.seen.some((seen) => seen.facts.reason?.toLowerCase().includes(sought));
    found = candidates.filter((dialogue) => dialogue.seen.some(wantedIn(dialogue)) && (!sought || says(dialogue)));
    section.querySelector("[role=status]").textContent =
      `${found.length.toLocaleString("en")} of ${dialogues.length.toLocaleString("en")} dialogues`;
    document.getElementById("narrowed").replaceChildren(
      ...keys.map((key) => {
        const button = element("button", "", `${inWords(key)}: ${levelInWords(by[key])} ×`);
        button.title = "Remove this filter";
        button.onclick = () => (delete by[key], change(), form.elements.outcome.focus());
        return button;
      }),
    );
    showMore = () => {
      const next = found.slice(list.childElementCount, list.childElementCount + PAGE);
      const entries = next.map((dialogue) => entry(dialogue, wantedIn(dialogue), sought));
      list.append(...entries);
      more.hidden = list.childElementCount === found.length;
      return entries[0];
    };
    list.replaceChildren();
    showMore();
  }

  function change() {
    const filters = [...new FormData(form), ["by", Object.keys(by).length ? JSON.stringify(by) : ""]];
    history.replaceState(null, "", `#dialogues?${new URLSearchParams(filters.filter(([, value]) => value))}`);
    show();
  }

  function follow() {
    if (!location.hash.startsWith("#dialogues?")) return;
    const filters = new URLSearchParams(location.hash.slice("#dialogues?".length));
    for (const field of form.elements) field.value = filters.get(field.name) ?? "";
    try {
      by = { ...JSON.parse(filters.get("by")) };
    } catch {
      by = {}; // an address that was cut short in copying
    }
    show();
    if (list.firstChild) list.firstChild.open = true;
    section.querySelector("h2").focus({ preventScroll: true });
    section.scrollIntoView();
  }

  form.addEventListener("input", (event) => {
    if (event.target.name === "test") by = {};
    change();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => showMore().firstChild.focus({ preventScroll: true }));
  addEventListener("hashchange", follow);
  // Following the link that is already in the address changes nothing, so no event would come.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link && (link.href.baseVal ?? link.hash) === location.hash) follow();
  });
  show();
  follow();
  section.dataset.ready = true;
}

addEventListener("DOMContentLoaded", () => {
  if (!HAS_DIALOGUES) return;
  unpack().then(browse, () => {
    document.querySelector("#found [role=status]").textContent =
      "The dialogues could not be opened. Try a newer browser, or write the report again.";
  });
});
