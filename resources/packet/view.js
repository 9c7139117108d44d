// What the page shows: the guidelines, then one sentence at a time, then what to do next.

const element = (id) => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const packet = JSON.parse(element("packet").textContent);
const storage = new PacketStorage(packet.id);
const answers = new Answers(packet, storage);
const labelling = new Labelling(packet.items, answers, storage);
const labelButtons = [...element("labels").children];

let showsGuidelines = labelling.position === 0 && !labelling.done.includes(true);
let shownAt = performance.now();
let isNoteEdited = false;

function nameOf(label) {
  return label === null ? packet.flag.name : packet.labels.find((each) => each.label === label).name;
}

/** Show the screen afresh, and start to time the sentence. */
function show(confirmation = "") {
  const screen = showsGuidelines ? "guidelines" : labelling.item ? "work" : "end";
  for (const id of ["guidelines", "work", "end"]) element(id).hidden = id !== screen;
  element("confirmation").textContent = confirmation;
  showAnswers();
  element({ guidelines: "start", work: "sentence", end: "end" }[screen]).focus({ preventScroll: true });
  scrollTo(0, 0);
  shownAt = performance.now();
}

function showAnswers() {
  const done = labelling.done;
  const count = done.filter(Boolean).length;
  element("count").textContent = `${count} of ${done.length} done`;
  element("start").textContent = count ? "Continue" : "Start labelling";
  drawStrip(done);
  showSafety(count === done.length);
  if (labelling.item) showItem(labelling.item);
  else showEnd(done.length - count);
}

function showItem(item) {
  const answer = answers.of(item);
  for (const part of ["before", "text", "after"]) element(part).textContent = item[part];
  packet.labels.forEach(({ label }, index) => {
    labelButtons[index].setAttribute("aria-pressed", label === answer.label);
  });
  element("flag").setAttribute("aria-pressed", answer.is_flagged);
  element("undo").disabled = labelling.undoSteps.length === 0;
  if (!isNoteEdited) element("note").value = answer.note;
}

function showEnd(skipped) {
  const [heading, advice] = skipped
    ? [`${counted(skipped, "sentence")} skipped`, packet.advice_if_undecided]
    : answers.unsaved
      ? ["One step left", "Save your answers to a file, and send that file back. This page does not hold them, so don't send the page."]
      : ["All done. Thank you!", `Send back ${packet.file_name}, which is among your downloads. If there are several, send the newest. If it is not there, save again.`];
  element("end-heading").textContent = heading;
  element("end-advice").textContent = advice;
  element("first-skipped").hidden = !skipped;
  element("end-save").hidden = skipped > 0 || !answers.unsaved;
}

/** Say where the answers are, and what could still be lost. */
function showSafety(isFinished) {
  const unsaved = answers.unsaved;
  const pending = `${counted(unsaved, "answer")} not yet saved to a file.`;
  let words = answers.known.size ? `✓ Your answers are saved in ${packet.file_name}.` : "No answers yet.";
  if (storage.hasFailed) {
    words = `This browser won't store your answers, so save them before you close the page. ${unsaved ? pending : words}`;
  } else if (unsaved) {
    words = `Kept in this browser. ${pending}`;
  }
  element("safety").textContent = words;
  const footer = element("safety").parentElement;
  footer.classList.toggle("at-the-top", storage.hasFailed); // where no long page hides it
  footer.classList.toggle("warning", storage.hasFailed || (isFinished && unsaved > 0));
  element("save").classList.toggle("primary", unsaved > 0);
  element("save").disabled = answers.known.size === 0;
}

function drawStrip(done) {
  const strip = element("strip");
  const colour = (name) => getComputedStyle(strip).getPropertyValue(`--${name}`);
  const [doneColour, waitingColour] = [colour("accent"), colour("line")];
  const step = strip.clientWidth / done.length;
  const width = step > 5 ? step - 2 : step;
  strip.width = strip.clientWidth * devicePixelRatio;
  strip.height = strip.clientHeight * devicePixelRatio;
  const pen = strip.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  done.forEach((isDone, index) => {
    pen.fillStyle = isDone ? doneColour : waitingColour;
    pen.fillRect(index * step, 4, width, 8);
  });
  pen.fillStyle = colour("text");
  pen.fillRect(labelling.position * step, 14, Math.max(width, 2), 3);
}

function say(...paragraphs) {
  element("message-text").textContent = paragraphs.filter(Boolean).join("\n\n");
  element("message").showModal();
}
