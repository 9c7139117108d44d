// What the evaluator can do, by key, click and touch.

const MOST_CONFLICTS_LISTED = 10;

/** Label the sentence in view, and confirm it. A label of null is the flag. */
function give(label) {
  if (element("work").hidden) return;
  keepNote();
  const confirmation = `✓ Sentence ${labelling.position + 1}: ${nameOf(label)}`;
  labelling.give(label, (performance.now() - shownAt) / 1000);
  show(confirmation);
}

function moveTo(position) {
  if (showsGuidelines) return;
  keepNote();
  labelling.moveTo(position);
  show();
}

function undo() {
  keepNote();
  if (showsGuidelines || labelling.undoSteps.length === 0) return;
  labelling.undo();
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
  show();
}

function saveFile() {
  keepNote();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([answers.save()], { type: "application/json" }));
  link.download = packet.file_name;
  link.click();
  show();
}

async function loadFile(file) {
  try {
    const { taken, conflicts, unplaced } = answers.load(await file.text());
    if (taken) {
      labelling.undoSteps = [];
      labelling.moveToFirstWaiting();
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
  const lines = conflicts.slice(0, MOST_CONFLICTS_LISTED).map(({ position, answer }) => {
    const item = packet.items[position];
    return `${nameOf(answers.of(item).label)} here, ${nameOf(answer.label)} in the file: ${item.text}`;
  });
  const heading = `You labelled ${counted(conflicts.length, "sentence")} differently in the two places. The labels in this browser were kept.`;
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
  ...packet.labels.map(({ key, label }) => [key, () => give(label)]),
  [packet.flag.key, () => give(null)],
  ["arrowleft", back],
  ["arrowright", skip],
  ["n", () => element("note").focus()],
  ["g", () => showGuidelines(!showsGuidelines)],
  ["escape", () => showGuidelines(false)],
]);
// The browser's own Ctrl+S would save the page, which holds no answers.
const CONTROL_KEYS = new Map([["z", undo], ["s", saveFile]]);

function commandFor(event) {
  const key = keyOf(event);
  const withControl = event.ctrlKey || event.metaKey;
  if (event.altKey || event.isComposing || element("message").open) return undefined;
  if (event.target === element("note")) {
    if (key === "enter" || key === "escape") return () => element("sentence").focus();
    return withControl && key === "s" ? saveFile : undefined;
  }
  if (withControl) return event.shiftKey ? undefined : CONTROL_KEYS.get(key);
  return PLAIN_KEYS.get(key);
}

addEventListener("keydown", (event) => {
  const command = commandFor(event);
  if (!command) return;
  event.preventDefault();
  // A held key labels one sentence.
  if (!event.repeat || command === back || command === skip) command();
});

// The second half of a double click would label the next sentence, unread.
const giveOnClick = (label) => (event) => (event.detail < 2 ? give(label) : element("sentence").focus());

packet.labels.forEach(({ label }, index) => labelButtons[index].addEventListener("click", giveOnClick(label)));

const CLICKS = {
  flag: giveOnClick(null),
  back,
  skip,
  undo,
  start: () => showGuidelines(false),
  "toggle-guidelines": () => showGuidelines(!showsGuidelines),
  strip: (event) => moveTo(Math.floor((event.offsetX / event.target.clientWidth) * packet.items.length)),
  "first-skipped": () => moveTo(labelling.done.indexOf(false)),
  "look-again": () => moveTo(0),
  "end-save": saveFile,
  save: saveFile,
  load: () => element("file").click(),
};
for (const [id, action] of Object.entries(CLICKS)) element(id).addEventListener("click", action);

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
  shownAt = performance.now(); // time in another tab is not time on the sentence
});

// A private window forgets its storage when it closes, and a page can't tell that it is in one.
addEventListener("beforeunload", (event) => {
  keepNote();
  if (answers.unsaved) event.preventDefault();
});

show();
