// An evaluator's position in a block, and undo. It mirrors `Labelling` in core/coding/rounds.

class Labelling {
  constructor(items, answers, storage) {
    this.items = items;
    this.answers = answers;
    this.storage = storage;
    this.undoSteps = [];
    this.moveTo(storage.get("position") ?? 0);
  }

  /** The item in view, or nothing at the end. */
  get item() {
    return this.items[this.position];
  }

  /** For each item, whether it has a label or the flag. */
  get done() {
    return this.items.map((item) => isGiven(this.answers.of(item)));
  }

  /** Label the item in view, and move on. A label of null is the flag. */
  give(label, seconds) {
    this.answers.refresh();
    const earlier = this.answers.of(this.item);
    const next = this.nextPosition();
    const total = Math.round(1000 * ((earlier.seconds ?? 0) + seconds)) / 1000;
    this.step({ label, is_flagged: label === null, note: earlier.note, seconds: total });
    this.moveTo(next);
  }

  setNote(note) {
    this.answers.refresh();
    const answer = this.answers.of(this.item);
    if (note !== answer.note) this.step({ ...answer, note });
  }

  moveTo(position) {
    this.position = Math.max(0, Math.min(position, this.items.length));
    this.storage.set("position", this.position);
  }

  moveToFirstWaiting() {
    const waiting = this.done.indexOf(false);
    this.moveTo(waiting < 0 ? this.items.length : waiting);
  }

  /** Take back the last label, flag or note, and return to its sentence. */
  undo() {
    const { position, earlier } = this.undoSteps.pop();
    this.answers.refresh();
    this.answers.set(this.items[position], earlier);
    this.moveTo(position);
  }

  step(answer) {
    this.undoSteps.push({ position: this.position, earlier: this.answers.of(this.item) });
    this.answers.set(this.item, answer);
  }

  /** The next item that awaits an answer, or simply the next for someone who is revising. */
  nextPosition() {
    const { done, position } = this;
    if (done[position] && position + 1 < done.length) return position + 1;
    const waiting = [done.indexOf(false, position + 1), done.slice(0, position).indexOf(false)];
    return waiting.find((index) => index >= 0) ?? done.length;
  }
}
