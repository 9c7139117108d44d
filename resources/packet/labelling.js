// An evaluator's place in a block, and undo. It mirrors `Labelling` and `ItemAnswers` in core/coding.

class Labelling {
  constructor(items, questions, answers, storage) {
    this.items = items;
    this.questions = questions;
    this.answers = answers;
    this.storage = storage;
    this.undoSteps = [];
    this.moveTo(storage.get("position") ?? this.firstWaiting);
  }

  /** The item in view, or nothing at the end. */
  get item() {
    return this.items[this.position];
  }

  /** What has been said to the question in view. */
  get answer() {
    return this.answers.to(this.item, this.question);
  }

  /** For each item, whether it has the flag or an answer to every question that is asked. */
  get done() {
    return this.items.map((item) => this.unanswered(item).length === 0);
  }

  get firstWaiting() {
    return [...this.done, false].indexOf(false);
  }

  given(item) {
    return this.questions.map((question) => this.answers.to(item, question));
  }

  isFlagged(item) {
    return this.given(item).some((answer) => answer.is_flagged);
  }

  noteOn(item) {
    return [...new Set(this.given(item).map((answer) => answer.note))].filter(Boolean).join(" ");
  }

  /** The questions that the answers so far have not ruled out. */
  asked(item) {
    const allows = ({ place, labels }) => {
      const earlier = this.questions[place];
      const { label } = this.answers.to(item, earlier);
      return label === null || earlier.labelsIn(label).some((each) => labels.includes(each));
    };
    return this.questions.filter((question) => question.conditions.every(allows));
  }

  unanswered(item) {
    return this.isFlagged(item) ? [] : this.asked(item).filter((each) => this.answers.to(item, each).label === null);
  }

  /** Answer the question in view, and go on to the next that is asked, or to the next item. */
  label(label, seconds) {
    const next = this.nextPosition();
    this.give(this.question, label, seconds);
    if (!this.turnBy(1)) this.moveTo(next);
  }

  flag(seconds) {
    const next = this.nextPosition();
    this.give(this.questions[0], null, seconds);
    this.moveTo(next);
  }

  /** Store an answer in place of the flag or, for null, the flag. */
  give(answered, label, seconds) {
    this.step((question, earlier) => {
      if (question !== answered) return earlier.is_flagged && { is_flagged: false };
      const total = Math.round(1000 * ((earlier.seconds ?? 0) + seconds)) / 1000;
      return { label, is_flagged: label === null, seconds: total };
    });
  }

  setNote(note) {
    if (note === this.noteOn(this.item)) return;
    this.step((question, earlier) => (question === this.questions[0] ? { note } : earlier.note && { note: "" }));
  }

  moveTo(position) {
    this.position = Math.max(0, Math.min(position, this.items.length));
    this.question = (this.item && this.unanswered(this.item)[0]) ?? this.questions[0];
    this.storage.set("position", this.position);
  }

  /** Go to another question about the same item, and say whether it is asked. */
  turnTo(question) {
    const isAsked = this.asked(this.item).includes(question);
    if (isAsked) this.question = question;
    return isAsked;
  }

  turnBy(steps) {
    const asked = this.asked(this.item);
    return this.turnTo(asked[asked.indexOf(this.question) + steps]);
  }

  /** Take back the last label, flag or note, and return to its item and question. */
  undo() {
    const { position, question, earlier } = this.undoSteps.pop();
    this.answers.refresh();
    for (const [each, answer] of earlier) this.answers.set(this.items[position], each, answer);
    this.moveTo(position);
    this.turnTo(question);
  }

  /** One step to undo. `edit` gives the fields that change in a question's answer, if any do. */
  step(edit) {
    this.answers.refresh();
    const earlier = new Map();
    for (const question of this.questions) {
      const answer = this.answers.to(this.item, question);
      const fields = edit(question, answer);
      if (!fields) continue;
      earlier.set(question, answer);
      this.answers.set(this.item, question, { ...answer, ...fields });
    }
    this.undoSteps.push({ position: this.position, question: this.question, earlier });
  }

  /** The next item that awaits an answer, or simply the next for someone who is revising. */
  nextPosition() {
    this.answers.refresh();
    const { done, position } = this;
    if (done[position] && position + 1 < done.length) return position + 1;
    const waiting = [done.indexOf(false, position + 1), done.slice(0, position).indexOf(false)];
    return waiting.find((index) => index >= 0) ?? done.length;
  }
}
