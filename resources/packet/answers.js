// An evaluator's answers: every change to them, in the browser's storage and in a file.

const BLANK = { label: null, is_flagged: false, note: "", seconds: null };
// As core/coding/codebook/questions.py spells them. A change from version 1 names no question.
const [UNNAMED, SEPARATOR, NONE] = ["label", ";", "none"];

const isGiven = (answer) => answer.label !== null || answer.is_flagged;
const sayTheSame = (one, other) => one.label === other.label && one.is_flagged === other.is_flagged;
const byTime = (one, other) => (one.made_at + one.id < other.made_at + other.id ? -1 : 1);

/** A failure that the evaluator can mend, in words for them. */
class Refusal extends Error {}

/** One thing that is asked of each item. An answer is a label, or a set as `joined` spells it. */
class Question {
  constructor(fields) {
    Object.assign(this, fields);
    this.byLabel = new Map(this.labels.map((each) => [each.label, each]));
    this.successors = new Map(this.former_labels);
  }

  labelsIn(answer) {
    if (answer === null || (this.is_multiple && answer === NONE)) return [];
    return this.is_multiple ? answer.split(SEPARATOR) : [answer];
  }

  joined(labels) {
    return [...this.byLabel.keys()].filter((label) => labels.includes(label)).join(SEPARATOR) || NONE;
  }

  /** What an answer is now, if labels were renamed since it was given. Null if one is gone. */
  current(answer) {
    const labels = this.labelsIn(answer).map((label) => this.successors.get(label) ?? label);
    return answer !== null && labels.every((label) => this.byLabel.has(label)) ? this.joined(labels) : null;
  }

  nameOf(answer) {
    return this.labelsIn(answer).map((label) => this.byLabel.get(label).name).join("; ") || "None";
  }
}

/** The browser's storage, which may be switched off or full. A packet writes only under its id. */
class PacketStorage {
  hasFailed = false;

  constructor(packetId) {
    this.prefix = `aisle/${packetId}/`;
  }

  /** The keys of every packet's changes, each with the item's id and the change's. */
  changeKeys() {
    const keys = this.attempt(() => Object.keys(localStorage)) ?? [];
    return keys.map((key) => key.match(/^aisle\/\w+\/change\/(.+)\/(.+)$/)).filter(Boolean);
  }

  get(name, prefix = this.prefix) {
    return this.attempt(() => JSON.parse(localStorage.getItem(prefix + name)));
  }

  set(name, value) {
    this.attempt(() => localStorage.setItem(this.prefix + name, JSON.stringify(value)));
  }

  attempt(action) {
    try {
      return action();
    } catch {
      this.hasFailed = true;
      return null;
    }
  }
}

/** The log of changes. Each is stored under its own name, so two tabs can't erase each other's. */
class Answers {
  constructor(packet, questions, storage) {
    this.packet = packet;
    this.questions = questions;
    this.storage = storage;
    this.items = new Map(packet.items.map((item) => [item.id, item]));
    this.changes = new Map(packet.items.map((item) => [item, []]));
    this.known = new Set();
    // A page never learns how a download ended. Only the evaluator, or loading the file, can tell.
    this.latestIn = { download: new Set(), file: new Set() };
    this.latestTime = 0;
    this.refresh();
  }

  /** Take in what is stored about these items: by another tab, or by a page that this one replaces. */
  refresh() {
    for (const [key, itemId, changeId] of this.storage.changeKeys()) {
      const item = this.items.get(itemId);
      const stored = item && !this.known.has(changeId) && this.storage.get(key, "");
      if (!stored) continue;
      // Two copies of a study can give one id to different texts.
      const { digest = item.digest, ...change } = stored;
      if (digest === item.digest) this.remember(item, change);
    }
    if (this.storage.hasFailed) return;
    for (const place in this.latestIn) this.latestIn[place] = new Set(this.storage.get(place));
  }

  to(item, question) {
    return this.changes.get(item).findLast((change) => change.question === question.name) ?? BLANK;
  }

  set(item, question, { label, is_flagged, note, seconds }) {
    // The times put the changes in order, so they go forward even if the clock goes back.
    const made_at = new Date(Math.max(Date.now(), this.latestTime + 1)).toISOString();
    const id = crypto.getRandomValues(new Uint32Array(2)).reduce((all, part) => all + part.toString(36), "");
    this.add(item, { id, made_at, question: question.name, label, is_flagged, note, seconds });
  }

  /** The id of the last change to each answer. */
  get latest() {
    const last = (changes) => new Map(changes.map((change) => [change.question, change.id]));
    return [...this.changes.values()].flatMap((changes) => [...last(changes).values()]);
  }

  /** How many answers are in no file, as far as the page knows. */
  get unsaved() {
    return this.latest.filter((id) => !this.latestIn.file.has(id)).length;
  }

  /** Whether the last download had every answer, and is yet to be confirmed. */
  get isInDoubt() {
    return this.unsaved > 0 && this.latest.every((id) => this.latestIn.download.has(id));
  }

  mark(place, ids) {
    this.latestIn[place] = new Set(ids);
    this.storage.set(place, ids);
  }

  /** The text of the answers file, which core/coding/packets/web_page.py reads. */
  download() {
    this.refresh();
    const { format, version, evaluator } = this.packet;
    const items = [...this.changes].map(([{ id, text }, changes]) => ({ id, text, changes }));
    this.mark("download", this.latest);
    return JSON.stringify({ format, version, evaluator, items }) + "\n";
  }

  /** Add a file's answers. Where they conflict with this browser's, the browser's stay, whichever is newer. */
  load(text) {
    const file = this.parse(text);
    if (!file.items.some(({ id }) => this.items.has(id))) {
      throw new Refusal(
        file.evaluator === this.packet.evaluator
          ? `These answers belong to another set of ${this.packet.noun}s. Open the page that they were saved from.`
          : `These are the answers of ${file.evaluator}, and this page is for ${this.packet.evaluator}.`,
      );
    }
    this.refresh();
    const outcome = { taken: 0, conflicts: [], unplaced: 0 };
    for (const { id, changes: all } of file.items) {
      const item = this.items.get(id);
      for (const question of new Set(all.map((change) => this.questionOf(change)))) {
        const changes = all.filter((change) => this.questionOf(change) === question);
        const last = changes.at(-1);
        if (this.known.has(last.id)) continue;
        const answer = item && question && { ...last, label: question.current(last.label) };
        if (!answer || isGiven(answer) !== isGiven(last)) outcome.unplaced += 1;
        else if (this.join(item, question, changes, answer)) outcome.taken += 1;
        else if (isGiven(answer)) outcome.conflicts.push({ item, question, answer });
      }
    }
    if (outcome.taken) this.mark("file", file.items.flatMap(({ changes }) => changes.map(({ id }) => id)));
    return outcome;
  }

  /** Take in one answer's changes from a file, unless that would erase a label given here. */
  join(item, question, changes, theirs) {
    const ours = this.to(item, question);
    const follows = ours === BLANK || changes.some((change) => change.id === ours.id);
    if (!follows && isGiven(ours) && !sayTheSame(ours, theirs)) return false;
    for (const change of changes) {
      if (!this.known.has(change.id)) this.add(item, change);
    }
    if (!follows) {
      const notes = new Set([ours.note, theirs.note]);
      this.set(item, question, { ...theirs, note: [...notes].join(" ").trim() });
    }
    return true;
  }

  parse(text) {
    const isChange = (change) =>
      [change.id, change.note, change.label ?? ""].every((field) => typeof field === "string") &&
      Number.isFinite(Date.parse(change.made_at));
    try {
      const file = JSON.parse(text);
      const isOurs = file.format === this.packet.format && file.version <= this.packet.version;
      if (isOurs && file.items.every((item) => item.changes.every(isChange))) return file;
    } catch {
      // Refused below, like any other file.
    }
    throw new Refusal(`This is not a whole file of answers. Choose the one that “Save my answers” gave you, ${this.packet.file_name}.`);
  }

  questionOf({ question: name = UNNAMED }) {
    return this.questions.find((each) => each.name === name) ?? this.questions.find((each) => each.former_names.includes(name));
  }

  add(item, change) {
    this.remember(item, change);
    this.storage.set(`change/${item.id}/${change.id}`, { ...change, digest: item.digest });
  }

  /** Hold a change in this codebook's words. One to a question that is gone stays only in storage. */
  remember(item, change) {
    const question = this.questionOf(change);
    if (!question) return;
    const changes = this.changes.get(item);
    changes.push({ ...change, question: question.name, label: question.current(change.label) });
    changes.sort(byTime);
    this.known.add(change.id);
    this.latestTime = Math.max(this.latestTime, Date.parse(change.made_at));
  }
}
