// The selection, the commands, and the keys and buttons that give them.

const AROUND_A_GAP = 1.5;
let cursor = parts[0];
let selected = cursor;
let doubtRank = -1;
let isPaintDue = false;

function repaint() {
  if (isPaintDue) return;
  isPaintDue = true;
  requestAnimationFrame(() => {
    isPaintDue = false;
    if (!audio.paused) followAudio();
    paintTimeline(cursor);
    byId("play").textContent = audio.paused ? "Play" : "Pause";
    byId("clock").textContent = clockTime(playhead(), 1);
    if (!audio.paused) repaint();
  });
}

function followAudio() {
  stopIfDue();
  const time = playhead();
  const isHeard = (part) => part.start <= time && time < part.end;
  if (cursor && stopAt === Infinity && time > spanOf(unitAround(cursor))[1]) {
    const heard = parts.find(isHeard);
    if (heard) select(heard, { isQuiet: true });
  }
  if (cursor) markWord("heard", unitAround(cursor).find(isHeard));
  if (time > frame.start + frame.span || time < frame.start - AROUND_A_GAP) moveFrame(time - 0.1 * frame.span);
}

/** Puts the cursor on a part. A quiet move, made by playback, leaves the focus and the timeline alone. */
function select(part, { isQuiet = false, block = "nearest" } = {}) {
  if (!part) return;
  const unit = unitAround(part);
  if (rows.has(selected)) fillRow(selected, false);
  [cursor, selected] = [part, unit[0]];
  fillRow(selected, true);
  const word = markWord("cursor", cursor);
  rows.get(selected).scrollIntoView({ block });
  word.scrollIntoView({ block: "nearest" });
  if (!isQuiet) {
    rows.get(selected).focus({ preventScroll: true });
    reveal(spanOf(unit), cursor.end);
    announce(gapDescription(cursor));
  }
  updateButtons();
  repaint();
}

function gapDescription(part) {
  const place = part.word ? `“${part.stem}”` : clockTime(part.end, 1);
  const chance = part.probability === null ? "" : `: ${Math.round(100 * part.probability)}% likely`;
  return `Boundary after ${place}${chance}`;
}

function announce(text) {
  byId("status").textContent = text;
}

function updateButtons() {
  const last = cursor && unitAround(cursor).at(-1);
  byId("split").disabled = !cursor || cursor.closes !== null;
  byId("join").disabled = !last?.next;
  byId("undo").disabled = edits.done.length === 0;
  byId("redo").disabled = edits.undone.length === 0;
  byId("previous-doubt").disabled = byId("next-doubt").disabled = doubts.length === 0;
  byId("doubt-count").textContent = doubtRank < 0 ? "" : `${doubtRank + 1}/${doubts.length}`;
  for (const button of byId("types").children) {
    button.disabled = !last;
    button.setAttribute("aria-pressed", button.dataset.type === last?.closes);
  }
}

function updateSummary() {
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  const changes = parts.filter(isEdited).length;
  byId("summary").textContent = [
    counted(rows.size, result.kind.slice(0, -1)),
    hasWords && counted(parts.length, "word"),
    speakers.length > 1 && counted(speakers.length, "speaker"),
    isTimed && clockTime(duration),
    changes > 0 && counted(changes, "correction"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function showEdit(part, message, cursorPart = part) {
  if (!part) return;
  updateRows(part);
  updateSummary();
  select(cursorPart);
  announce(message);
}

function split(part) {
  if (part?.closes !== null) return;
  // Splitting where the model had a boundary gives back its type.
  const isTyped = unitAround(part).at(-1).closes !== UNTYPED;
  applyEdit(part, part.found ?? (isTyped ? "statement" : UNTYPED));
  showEdit(part, "Split");
}

function join(part) {
  const last = part && unitAround(part).at(-1);
  if (!last?.next) return;
  applyEdit(last, null);
  showEdit(last, "Joined");
}

function retype(type) {
  const last = cursor && unitAround(cursor).at(-1);
  if (!last || last.closes === type) return;
  applyEdit(last, type);
  showEdit(last, `Type: ${type}`, cursor);
}

function goToDoubt(direction) {
  if (doubts.length === 0) return;
  doubtRank = Math.max(doubtRank + direction, 0) % doubts.length;
  const part = doubts[doubtRank];
  select(part, { block: "center" });
  moveFrame(part.end - frame.span / 2);
  const resumes = part.next && part.next.start - part.end < 2 * AROUND_A_GAP ? part.next.start : part.end;
  play(part.end - AROUND_A_GAP, resumes + AROUND_A_GAP);
}

function hearUnit() {
  if (cursor) play(...spanOf(unitAround(cursor)));
}

function playOn() {
  // After a pause in mid-play it goes on from there; otherwise it starts at the selected unit.
  const [start, end] = cursor ? spanOf(unitAround(cursor)) : [0, Infinity];
  const isPaused = stopAt === Infinity && !audio.ended && playhead() >= start && playhead() < end + 2;
  play(isPaused ? playhead() : start);
}

function download() {
  const { units, ...heading } = correctedResult();
  const lines = units.map((unit) => `\n  ${JSON.stringify(unit)}`);
  const text = `${JSON.stringify(heading).slice(0, -1)},\n "units": [${lines.join(",")}\n ]}\n`;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `${view.title}.corrected.json`;
  link.click();
}

function zoom(factor) {
  const isInView = cursor && cursor.end >= frame.start && cursor.end <= frame.start + frame.span;
  zoomFrame(factor, isInView ? cursor.end : frame.start + frame.span / 2);
  repaint();
}

// Each command has the button with its name as id, if there is one, and these keys.
const COMMANDS = {
  split: [() => split(cursor), "s"],
  join: [() => join(cursor), "j"],
  undo: [() => showEdit(reverseEdit(edits.done, edits.undone), "Undone"), "ctrl+z"],
  redo: [() => showEdit(reverseEdit(edits.undone, edits.done), "Redone"), "ctrl+shift+z", "ctrl+y"],
  download: [download, "ctrl+s"],
  hear: [() => (audio.paused ? hearUnit() : audio.pause()), " ", "enter"],
  play: [() => (audio.paused ? playOn() : audio.pause()), "p"],
  help: [() => byId("keys").showModal(), "?"],
  "next-doubt": [() => goToDoubt(1), "n"],
  "previous-doubt": [() => goToDoubt(-1), "shift+n"],
  "zoom-in": [() => zoom(1 / 1.5), "+", "="],
  "zoom-out": [() => zoom(1.5), "-"],
  "next-unit": [() => select(cursor && neighbouringUnit(cursor, 1)), "arrowdown"],
  "previous-unit": [() => select(cursor && neighbouringUnit(cursor, -1)), "arrowup"],
  "next-word": [() => select(cursor?.next), "arrowright"],
  "previous-word": [() => select(cursor?.previous), "arrowleft"],
  "first-unit": [() => select(parts[0]), "home"],
  "last-unit": [() => select(parts.findLast(opensUnit)), "end"],
  ...Object.fromEntries(view.types.map((type, index) => [type, [() => retype(type), String(index + 1)]])),
};

function onKey(event) {
  const name = event.key.toLowerCase();
  const belongsToControl = event.target.matches("input")
    ? name.length > 1 || name === " "
    : event.target.matches("button") && [" ", "enter"].includes(name);
  if (event.altKey || belongsToControl || byId("keys").open) return;
  // Shift is part of typing "?", "+" and, on some keyboards, the digits.
  const shift = event.shiftKey && /^[a-z]/.test(name) ? "shift+" : "";
  const key = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${shift}${name}`;
  const command = Object.values(COMMANDS).find(([, ...keys]) => keys.includes(key));
  if (!command) return;
  event.preventDefault();
  command[0]();
}

function onListClick({ target, clientX, clientY, detail }) {
  const row = target.closest(".unit");
  // The rest of a double click, or a drag over the text, is for copying it.
  if (!row || detail > 1 || (!getSelection().isCollapsed && row.contains(getSelection().anchorNode))) return;
  const partAt = (node) => parts[node?.closest("[data-part]")?.dataset.part];
  if (row.hasAttribute("aria-current") && target.matches(".gap")) {
    (partAt(target).closes === null ? split : join)(partAt(target));
    return;
  }
  select(partAt(row));
  // Only now does the row have an element for the word under the pointer.
  const under = document.elementFromPoint(clientX, clientY);
  if (row.contains(under)) select(partAt(under));
  hearUnit();
}

function start() {
  view.types.forEach((type, index) => {
    const button = element("button", "", `${type} `, element("kbd", "", String(index + 1)));
    button.id = button.dataset.type = type;
    byId("types").append(button);
  });
  for (const [id, [action]] of Object.entries(COMMANDS)) byId(id)?.addEventListener("click", action);
  addEventListener("keydown", onKey);
  byId("units").addEventListener("click", onListClick);
  watchTimeline(repaint, (time, offsetY) => {
    const [part, { start: from }] = [nearestPart(time, offsetY), frame];
    select(part);
    moveFrame(from);
    const end = part ? spanOf(unitAround(part))[1] : -Infinity;
    play(time, time < end ? end : Infinity);
  });
  byId("play").hidden = byId("clock").hidden = !canPlay;
  if (canPlay) loadAudio();
  audio.addEventListener("play", repaint);
  audio.addEventListener("pause", () => {
    if (cursor) markWord("heard", undefined);
    repaint();
  });
  restoreEdits();
  fillList();
  updateSummary();
  updateButtons();
  select(cursor);
}

start();
