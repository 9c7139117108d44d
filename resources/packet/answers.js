// An evaluator's answers: every change to them, in the browser's storage and in a file.

const BLANK = { label: null, is_flagged: false, note: "", seconds: null };

const isGiven = (answer) => answer.label !== null || answer.is_flagged;
const sayTheSame = (one, other) => one.label === other.label && one.is_flagged === other.is_flagged;
const byTime = (one, other) => (one.made_at + one.id < other.made_at + other.id ? -1 : 1);

/** A failure that the evaluator can mend, in words for them. */
class Refusal extends Error {}

/** One packet's part of the browser's storage, which may be switched off or full. */
class PacketStorage {
  hasFailed = false;

  constructor(packetId) {
    this.prefix = `aisle/${packetId}/`;
  }

  names() {
    const keys = this.attempt(() => Object.keys(localStorage)) ?? [];
    return keys.filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
  }

  get(name) {
    return this.attempt(() => JSON.parse(localStorage.getItem(this.prefix + name)));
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
  constructor(packet, storage) {
    this.packet = packet;
    this.storage = storage;
    this.changes = new Map(packet.items.map((item) => [item.id, []]));
    this.known = new Set();
    this.saved = new Set();
    this.latestTime = 0;
    this.refresh();
  }

  /** Take in what is stored, which another tab may have added to. */
  refresh() {
    for (const name of this.storage.names()) {
      const [kind, itemId, changeId] = name.split("/");
      const change = kind === "change" && !this.known.has(changeId) && this.storage.get(name);
      if (change) this.remember(itemId, change);
    }
    if (!this.storage.hasFailed) this.saved = new Set(this.storage.get("saved"));
  }

  of(item) {
    return this.changes.get(item.id).at(-1) ?? BLANK;
  }

  set(item, { label, is_flagged, note, seconds }) {
    // The times put the changes in order, so they go forward even if the clock goes back.
    const made_at = new Date(Math.max(Date.now(), this.latestTime + 1)).toISOString();
    const id = crypto.getRandomValues(new Uint32Array(2)).reduce((all, part) => all + part.toString(36), "");
    this.add(item.id, { id, made_at, label, is_flagged, note, seconds });
  }

  /** How many sentences have changed since the last file was saved or loaded. */
  get unsaved() {
    const isUnsaved = (changes) => changes.length > 0 && !this.saved.has(changes.at(-1).id);
    return [...this.changes.values()].filter(isUnsaved).length;
  }

  /** The text of the answers file, which core/coding/packets/web_page.py reads. */
  save() {
    this.refresh();
    const { format, version, evaluator } = this.packet;
    const items = this.packet.items.map(({ id, text }) => ({ id, text, changes: this.changes.get(id) }));
    this.markSaved(items);
    return JSON.stringify({ format, version, evaluator, items }) + "\n";
  }

  /** Add a file's answers. Where they conflict with this browser's, the browser's stay, whichever is newer. */
  load(text) {
    const file = this.parse(text);
    const theirs = new Map(file.items.map((item) => [item.id, item.changes]));
    if (!this.packet.items.some((item) => theirs.has(item.id))) {
      throw new Refusal(
        file.evaluator === this.packet.evaluator
          ? "These answers belong to another set of sentences. Open the page that they were saved from."
          : `These are the answers of ${file.evaluator}, and this page is for ${this.packet.evaluator}.`,
      );
    }
    this.refresh();
    const offered = new Set([null, ...this.packet.labels.map((each) => each.label)]);
    const outcome = { taken: 0, conflicts: [], unplaced: 0 };
    const positions = new Map(this.packet.items.map((item, position) => [item.id, position]));
    for (const [id, changes] of theirs) {
      const position = positions.get(id);
      const answer = changes.at(-1);
      if (!answer || this.known.has(answer.id)) continue;
      if (position === undefined || !offered.has(answer.label)) outcome.unplaced += 1;
      else if (this.join(this.packet.items[position], changes)) outcome.taken += 1;
      else if (isGiven(answer)) outcome.conflicts.push({ position, answer });
    }
    if (outcome.taken) this.markSaved(file.items);
    return outcome;
  }

  /** Take in one sentence's changes from a file, unless that would erase a label given here. */
  join(item, changes) {
    const [ours, theirs] = [this.of(item), changes.at(-1)];
    const follows = ours === BLANK || changes.some((change) => change.id === ours.id);
    if (!follows && isGiven(ours) && !sayTheSame(ours, theirs)) return false;
    for (const change of changes) {
      if (!this.known.has(change.id)) this.add(item.id, change);
    }
    if (!follows) {
      const notes = new Set([ours.note, theirs.note]);
      this.set(item, { ...theirs, note: [...notes].join(" ").trim() });
    }
    return true;
  }

  parse(text) {
    const isChange = (change) =>
      [change.id, change.note, change.label ?? ""].every((field) => typeof field === "string") &&
      Number.isFinite(Date.parse(change.made_at));
    try {
      const file = JSON.parse(text);
      const isOurs = file.format === this.packet.format && file.version === this.packet.version;
      if (isOurs && file.items.every((item) => item.changes.every(isChange))) return file;
    } catch {
      // Refused below, like any other file.
    }
    throw new Refusal(`This is not a whole file of answers. Choose the one that “Save my answers” gave you, ${this.packet.file_name}.`);
  }

  add(itemId, change) {
    this.remember(itemId, change);
    this.storage.set(`change/${itemId}/${change.id}`, change);
  }

  remember(itemId, change) {
    const changes = this.changes.get(itemId);
    changes.push(change);
    changes.sort(byTime);
    this.known.add(change.id);
    this.latestTime = Math.max(this.latestTime, Date.parse(change.made_at));
  }

  markSaved(items) {
    this.saved = new Set(items.flatMap((item) => item.changes.slice(-1)).map((change) => change.id));
    this.storage.set("saved", [...this.saved]);
  }
}
