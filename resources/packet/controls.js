// What the evaluator can do, by key, click and touch.

const MOST_CONFLICTS_LISTED = 10;

const secondsShown = () => (performance.now() - shownAt) / 1000;

/** Answer the question in view, and confirm it. An answer of null is the flag. */
function give(answer) {
  if (!isWorking()) return;
  keepNote();
  const noun = packet.noun[0].toUpperCase() + packet.noun.slice(1);
  const confirmation = `✓ ${noun} ${labelling.position + 1}: ${inWords(labelling.question, answer)}`;
  ticks = null;
  if (answer === null) labelling.flag(secondsShown());
  else labelling.label(answer, secondsShown());
  show(confirmation);
}

const inWords = (question, answer) => (answer === null ? packet.flag.name : question.nameOf(answer));

/** A label is the answer or, where several may apply, is ticked or unticked. */
function choose({ label, button }) {
  if (!labelling.question.is_multiple) return give(label);
  ticks = ticked().includes(label) ? ticked().filter((each) => each !== label) : [...ticked(), label];
  narrowTo("");
  showChoices(labelling.question);
  button.scrollIntoView({ block: "nearest" });
}

const endSet = () => give(labelling.question.joined(ticked()));

/** Leave the question in view. Ticks that were not ended are kept, as its answer. */
function leave(move) {
  keepNote();
  const { question } = labelling;
  if (ticks && (ticks.length || labelling.answer.label !== null)) labelling.give(question, question.joined(ticks), secondsShown());
  ticks = null;
  move();
  show();
}

function moveTo(position) {
  if (!showsGuidelines) leave(() => labelling.moveTo(position));
}

/** Up and Down go through the labels that fit what is typed, or else through the questions. */
function turnBy(steps) {
  if (match) offer(matches[matches.indexOf(match) + steps] ?? match);
  else if (questions.length > 1) leave(() => labelling.turnBy(steps));
  else scrollText(steps / 8);
}

function offer(label) {
  match = label;
  showChoices(labelling.question);
  match?.button.scrollIntoView({ block: "nearest" });
}

function scrollText(screens) {
  element("sentence").scrollBy(0, 0.85 * screens * element("sentence").clientHeight);
}

function undo() {
  keepNote();
  if (showsGuidelines || !(ticks || labelling.undoSteps.length)) return;
  if (!ticks) labelling.undo();
  ticks = null;
  show("✓ Undone");
}

function keepNote() {
  if (!isNoteEdited) return;
  isNoteEdited = false;
  labelling.setNote(element("note").value);
  showAnswers();
}

function showGuidelines(isWanted) {
  keepNote();
  showsGuidelines = isWanted;
  if (!isWanted) storage.set("edition", packet.edition);
  show();
}

function saveFile() {
  leave(() => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([answers.download()], { type: "application/json" }));
    link.download = packet.file_name;
    link.click();
  });
}

function confirmFile() {
  answers.mark("file", [...answers.latestIn.download]);
  show();
}

async function loadFile(file) {
  try {
    const { taken, conflicts, unplaced } = answers.load(await file.text());
    if (taken) {
      labelling.undoSteps = [];
      ticks = null;
      labelling.moveTo(labelling.firstWaiting);
      showGuidelines(false);
    }
    say(
      taken ? `Loaded ${counted(taken, "answer")}.` : "Nothing in this browser was changed.",
      conflicts.length && conflictsInWords(conflicts),
      unplaced && `The file also has ${counted(unplaced, "answer")} that this page has no place for, so send that file back too.`,
    );
  } catch (error) {
    say(error instanceof Refusal ? error.message : `The file can't be read: ${error.message}`);
  }
}

function conflictsInWords(conflicts) {
  const lines = conflicts.slice(0, MOST_CONFLICTS_LISTED).map(({ item, question, answer }) => {
    const asked = questions.length > 1 ? `${question.name}: ` : "";
    const text = item.is_long ? `${item.text.slice(0, 100)}…` : item.text;
    return `${asked}${inWords(question, answers.to(item, question).label)} here, ${inWords(question, answer.label)} in the file: ${text}`;
  });
  const differing = new Set(conflicts.map(({ item }) => item)).size;
  const heading = `You labelled ${counted(differing, packet.noun)} differently in the two places. The labels in this browser were kept.`;
  return [heading, ...lines].join("\n\n");
}

/**
 * Digits go by position, since on a French keyboard the number row types & é " without Shift.
 * A letter is the one on the key, or in another alphabet the Latin letter in that place.
 */
function keyOf(event) {
  const [, digit, letter] = event.code.match(/^(?:(?:Digit|Numpad)(\d)|Key([A-Z]))$/) ?? [];
  const isOtherAlphabet = /^[^\p{ASCII}]$/u.test(event.key);
  return (digit ?? (isOtherAlphabet && letter ? letter : event.key)).toLowerCase();
}

const back = () => moveTo(labelling.position - 1);
const skip = () => moveTo(labelling.position + 1);

const PLAIN_KEYS = new Map([
  [packet.flag.key, () => give(null)],
  ["arrowleft", back],
  ["arrowright", skip],
  ["n", () => element("note").focus()],
  ["g", () => showGuidelines(!showsGuidelines)],
  ["escape", () => showGuidelines(false)],
]);
// The browser's own Ctrl+S would save the page, which holds no answers.
const CONTROL_KEYS = new Map([["z", undo], ["s", saveFile]]);
const WORKING_KEYS = new Map([
  ["arrowup", () => turnBy(-1)],
  ["arrowdown", () => turnBy(1)],
  ["pageup", () => scrollText(-1)],
  ["pagedown", () => scrollText(1)],
]);

function commandFor(event) {
  const key = keyOf(event);
  const withControl = event.ctrlKey || event.metaKey;
  if (event.altKey || event.isComposing || element("message").open) return undefined;
  if (event.target === element("note")) {
    if (key === "enter" || key === "escape") return takeKeys;
    return withControl && key === "s" ? saveFile : undefined;
  }
  if (withControl && key === "z" && element("search").value) return () => type("");
  if (withControl) return event.shiftKey ? undefined : CONTROL_KEYS.get(key);
  if (key === "enter") return event.target.closest("button, a") ? undefined : enter;
  if (!isWorking()) return PLAIN_KEYS.get(key);
  if (WORKING_KEYS.has(key)) return WORKING_KEYS.get(key);
  if (event.target === element("search")) return commandInSearch(key, event);
  const label = labelling.question.labels.find((each) => each.key === key);
  return label ? () => choose(label) : PLAIN_KEYS.get(key);
}

/** Letters and digits are typed here. Escape gives them back to the flag, the note and the guidelines. */
function commandInSearch(key, { shiftKey, target }) {
  if (target.value) return key === "escape" ? () => type("") : undefined;
  if (key === "escape") return () => element("sentence").focus();
  if (key === " ") return () => scrollText(shiftKey ? -1 : 1);
  return key.startsWith("arrow") ? PLAIN_KEYS.get(key) : undefined;
}

function type(typed) {
  narrowTo(typed);
  offer(match);
}

function enter() {
  if (showsGuidelines) showGuidelines(false);
  else if (match) choose(match);
  else if (isWorking() && labelling.question.is_multiple && !element("search").value) endSet();
}

addEventListener("keydown", (event) => {
  const command = commandFor(event);
  if (command) {
    event.preventDefault();
    // A held key gives one answer.
    if (!event.repeat || /^(Arrow|Page| )/.test(event.key)) command();
  } else if (event.target === element("sentence") && /^\S$/.test(event.key) && !event.ctrlKey && !event.metaKey) {
    element("search").focus(); // which is hidden unless the labels are chosen by typing
  }
});

// The second half of a double click would answer the next question, unread. Ticks stay on theirs.
const onClick = (action) => (event) => {
  if (event.detail < 2 || ticks) action();
  if (event.detail && isWorking()) takeKeys();
};

for (const question of questions) {
  question.tab.addEventListener("click", () => leave(() => labelling.turnTo(question)));
  for (const each of question.labels) each.button.addEventListener("click", onClick(() => choose(each)));
}

const CLICKS = {
  flag: onClick(() => give(null)),
  "end-set": onClick(endSet),
  back,
  skip,
  undo,
  start: () => showGuidelines(false),
  "toggle-guidelines": () => showGuidelines(!showsGuidelines),
  strip: (event) => moveTo(Math.floor((event.offsetX / event.target.clientWidth) * packet.items.length)),
  "first-skipped": () => moveTo(labelling.firstWaiting),
  "look-again": () => moveTo(0),
  "end-save": saveFile,
  save: saveFile,
  found: confirmFile,
  load: () => element("file").click(),
};
for (const [id, action] of Object.entries(CLICKS)) element(id).addEventListener("click", action);

element("search").addEventListener("input", ({ target }) => type(target.value));
element("note").addEventListener("input", () => (isNoteEdited = true));
element("note").addEventListener("blur", keepNote);
element("message").addEventListener("close", () => show());
element("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await loadFile(target.files[0]);
  target.value = ""; // so that the same file can be chosen again
});

addEventListener("storage", () => {
  answers.refresh();
  showAnswers();
});
addEventListener("resize", showAnswers);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showAnswers);

document.addEventListener("visibilitychange", () => {
  keepNote();
  shownAt = performance.now(); // time in another tab is not time on the answer
});

// A private window forgets its storage when it closes, and a page can't tell that it is in one.
addEventListener("beforeunload", (event) => {
  keepNote();
  if (answers.unsaved || ticks) event.preventDefault();
});

show();
