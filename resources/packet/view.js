// What the page shows: the guidelines, then one item at a time, then what to do next.

const element = (id) => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const packet = JSON.parse(element("packet").textContent);
const questions = packet.questions.map((fields) => new Question(fields));
const storage = new PacketStorage(packet.id);
const answers = new Answers(packet, questions, storage);
const labelling = new Labelling(packet.items, questions, answers, storage);

questions.forEach((question, place) => {
  question.tab = element("questions").children[place];
  question.choices = element("labels").children[place];
  for (const button of question.choices.querySelectorAll("button")) question.byLabel.get(button.value).button = button;
});

// A corrected page opens on its guidelines, however far the work has got.
let showsGuidelines = storage.get("edition") !== packet.edition || !(labelling.position || answers.known.size);
let shownAt = performance.now();
let shownItem = null;
let isNoteEdited = false;
/** The labels of a set that is being changed, and has not been ended yet. */
let ticks = null;
/** Among labels that are chosen by typing, those that fit, and the one that Return takes. */
let [matches, match] = [[], undefined];

const isWorking = () => !element("work").hidden;
const ticked = () => ticks ?? labelling.question.labelsIn(labelling.answer.label);

/** Show the screen afresh, and start to time the answer. */
function show(confirmation = "") {
  const screen = showsGuidelines ? "guidelines" : labelling.item ? "work" : "end";
  for (const id of ["guidelines", "work", "end"]) element(id).hidden = id !== screen;
  document.body.classList.toggle("working", isWorking());
  element("confirmation").textContent = confirmation;
  narrowTo("");
  showAnswers();
  if (isWorking()) {
    element("labels").scrollTo(0, 0);
    labelling.question.tab.scrollIntoView({ block: "nearest", inline: "center" });
    takeKeys();
  } else element(screen).focus({ preventScroll: true });
  scrollTo(0, 0);
  shownAt = performance.now();
}

/** A phone's keyboard would cover the text, so there the field waits for a tap. */
function takeKeys() {
  const types = labelling.question.is_chosen_by_typing && !matchMedia("(pointer: coarse)").matches;
  element(types ? "search" : "sentence").focus({ preventScroll: true });
}

function showAnswers() {
  const done = labelling.done;
  const count = done.filter(Boolean).length;
  element("count").textContent = `${count} of ${done.length} done`;
  element("start").textContent = answers.known.size ? "Continue" : "Start labelling";
  drawStrip(done);
  showSafety(count === done.length);
  if (labelling.item) showItem(labelling.item);
  else showEnd(done.length - count);
}

function showItem(item) {
  if (isWorking() && item !== shownItem) showText(item);
  const [asked, isFlagged] = [labelling.asked(item), labelling.isFlagged(item)];
  for (const question of questions) {
    const { label } = answers.to(item, question);
    const said = label === null || isFlagged ? "" : question.nameOf(label);
    question.tab.disabled = !asked.includes(question);
    question.tab.lastElementChild.textContent = question.tab.disabled ? "Not asked" : said;
    question.tab.setAttribute("aria-current", question === labelling.question);
    question.choices.hidden = question !== labelling.question;
  }
  showChoices(labelling.question);
  element("flag").setAttribute("aria-pressed", isFlagged);
  if (!isNoteEdited) element("note").value = labelling.noteOn(item);
}

/** The text stays where it was scrolled to while its questions are answered. */
function showText(item) {
  shownItem = item;
  for (const part of ["before", "text", "after"]) {
    Object.assign(element(part), { textContent: item[part], lang: item.language, dir: item.direction });
  }
  element("sentence").classList.toggle("long", item.is_long);
  element("sentence").scrollTo(0, 0);
}

function showChoices(question) {
  const chosen = ticked();
  for (const each of question.labels) {
    each.button.setAttribute("aria-pressed", chosen.includes(each.label));
    each.button.classList.toggle("match", each === match);
  }
  element("wording").textContent = question.prompt + (question.is_multiple ? " (all that apply)" : "");
  element("search").hidden = !question.is_chosen_by_typing;
  element("end-set").hidden = !question.is_multiple;
  element("end-set").lastElementChild.textContent = chosen.length ? `Done, with ${chosen.length} chosen` : "None of these";
  element("undo").disabled = labelling.undoSteps.length === 0 && !ticks;
}

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** Leave only the labels with words that begin as the typed ones do, or else hold them. Offer the closest. */
function narrowTo(typed) {
  const { labels, byLabel, choices } = labelling.question;
  const wanted = plain(typed);
  const namesOf = (each) => each.names.map(plain);
  const spaced = (text) => ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ")}`;
  const shown = [...choices.querySelectorAll("button")].map(({ value }) => byLabel.get(value));
  const having = (form) => shown.filter((each) => wanted.split(/\s+/).every((word) => form(plain(`${each.names} ${each.group}`)).includes(form(word))));
  const ranks = [(name) => name === wanted, (name) => name.startsWith(wanted), (name) => name.includes(wanted), Boolean];
  matches = [having(spaced), having(String)].find((found) => found.length) ?? [];
  match = wanted ? ranks.map((rank) => matches.find((each) => namesOf(each).some(rank))).find(Boolean) : undefined;
  for (const each of labels) each.button.hidden = !matches.includes(each);
  for (const group of choices.children) group.hidden = !group.querySelector("button:not([hidden])");
  element("no-match").hidden = matches.length > 0;
  if (!typed) element("search").value = "";
}

function showEnd(skipped) {
  const [heading, advice] = skipped
    ? [`${counted(skipped, packet.noun)} skipped`, packet.advice_if_undecided]
    : answers.isInDoubt
      ? ["All done, once you have sent the file", `Look for ${packet.file_name} among your downloads, and send it back. If there are several, send the newest. If it is not there, allow downloads and save again.`]
      : answers.unsaved
        ? ["One step left", "Save your answers to a file, and send that file back. This page does not hold them, so don't send the page."]
        : ["All done. Thank you!", `Send back ${packet.file_name}. If there are several, send the newest.`];
  element("end-heading").textContent = heading;
  element("end-advice").textContent = advice;
  element("first-skipped").hidden = !skipped;
  element("end-save").hidden = skipped > 0 || !answers.unsaved || answers.isInDoubt;
}

/** Say where the answers are, and what could still be lost. */
function showSafety(isFinished) {
  const { unsaved, isInDoubt } = answers;
  let words = answers.known.size ? "✓ You have a file with all your answers." : "No answers yet.";
  if (isInDoubt) words = "Is the file among your downloads?";
  else if (unsaved) words = `${storage.hasFailed ? "" : "Kept in this browser. "}${counted(unsaved, "answer")} not yet saved to a file.`;
  if (storage.hasFailed) words = `This browser won't store your answers, so save them before you close the page. ${words}`;
  element("safety").textContent = words;
  const footer = element("safety").parentElement;
  footer.classList.toggle("at-the-top", storage.hasFailed); // where no long page hides it
  footer.classList.toggle("warning", storage.hasFailed || (isFinished && unsaved > 0));
  element("found").hidden = !isInDoubt;
  element("save").classList.toggle("primary", unsaved > 0 && !isInDoubt);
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
