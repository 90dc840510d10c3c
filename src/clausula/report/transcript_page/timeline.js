// The window on the time axis that all lanes share, and the overview below it.

const GUTTER = 92;
const [NARROWEST, WIDEST] = [1.5, 120];
const lanes = makeLanes();
const duration = parts.reduce((latest, part) => Math.max(latest, part.end), canPlay ? view.sound.end : 0) + 0.25;
const frame = { start: 0, span: Math.min(innerWidth / 150, Math.max(duration, NARROWEST)) };

function moveFrame(start, span = frame.span) {
  frame.span = span;
  frame.start = Math.max(Math.min(start, duration - span), 0);
}

function zoomFrame(factor, anchor) {
  const span = Math.max(Math.min(frame.span * factor, WIDEST, duration), NARROWEST);
  moveFrame(anchor - ((anchor - frame.start) * span) / frame.span, span);
}

/** Brings a stretch into view, or its focus if it is too long. */
function reveal([start, end], focus) {
  const fits = end - start < 0.9 * frame.span;
  const [from, to] = fits ? [start, end] : [focus - 0.1 * frame.span, focus + 0.1 * frame.span];
  if (from < frame.start || to > frame.start + frame.span) moveFrame((from + to - frame.span) / 2);
}

function timeAt(offset) {
  return frame.start + ((offset - GUTTER) / (byId("lanes").clientWidth - GUTTER)) * frame.span;
}

function nearestPart(time, offsetY) {
  const holds = lanes.find((lane) => offsetY >= lane.top && offsetY < lane.top + lane.height)?.holds ?? (() => true);
  const distance = (part) => Math.max(part.start - time, time - part.end, 0);
  const near = partsInFrame().filter(holds);
  return near.reduce((best, part) => (distance(part) < distance(best) ? part : best), near[0]);
}

function partsInFrame() {
  // A unit is in view during its pauses too.
  const reach = (part) => (part.closes === null ? Math.max(part.next.start, part.end) : part.end);
  return parts.filter((part) => part.start <= frame.start + frame.span && reach(part) >= frame.start);
}

function freshPen(canvas) {
  [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((size) => size * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return pen;
}

function paintTimeline(cursor) {
  const canvas = byId("lanes");
  const [pen, right, bottom] = [freshPen(canvas), canvas.clientWidth, canvas.clientHeight];
  const x = (time) => GUTTER + ((time - frame.start) / frame.span) * (right - GUTTER);
  const box = { pen, x, left: GUTTER, right, start: frame.start, end: frame.start + frame.span, parts: partsInFrame() };
  const top = lanes[0].height;
  fill(pen, "paper", 1, GUTTER, top, right, bottom);
  for (const lane of lanes) {
    fill(pen, "line", 1, 0, lane.top + lane.height - 1, right, 1);
    const middle = lane.top + lane.height / 2 - (lane.note ? 7 : 0);
    label(pen, lane.name, 14, GUTTER, middle, { cut: true });
    label(pen, lane.note ?? "", 14, GUTTER, middle + 15, { colour: "muted" });
  }
  pen.rect(GUTTER, 0, right, bottom);
  pen.clip();
  if (cursor) {
    const unit = unitAround(cursor);
    const [from, to] = spanOf(unit).map(x);
    fill(pen, unit.at(-1).closes, 0.08, from, top, to - from, bottom);
    fill(pen, "ink", 0.45, Math.round(x(cursor.end)) - 0.5, top, 1, bottom);
  }
  for (const lane of lanes) {
    pen.save();
    pen.beginPath();
    pen.rect(0, lane.top, right, lane.height);
    pen.clip();
    lane.paint({ ...box, top: lane.top, height: lane.height });
    pen.restore();
  }
  if (canPlay && audio.currentTime > 0)
    fill(pen, "accent", audio.paused ? 0.35 : 1, x(playhead()) - 1, 0, 2, bottom);
  paintOverview();
}

/** The whole recording: a bar for the greatest doubt at each place, and the frame. */
function paintOverview() {
  const canvas = byId("overview");
  const [pen, width, height] = [freshPen(canvas), canvas.clientWidth, canvas.clientHeight];
  const taken = new Set();
  for (const { end, doubt } of doubts) {
    const column = Math.floor((end / duration) * (width / 3));
    if (taken.has(column)) continue;
    taken.add(column);
    fill(pen, doubt >= MARKED_DOUBT ? "doubt" : "wave", 0.8, 3 * column, height, 2, -height * Math.min(1.8 * doubt, 1));
  }
  const [from, size] = [(frame.start / duration) * width, Math.max((frame.span / duration) * width, 3)];
  fill(pen, "accent", 0.15, from, 0, size, height);
  pen.strokeStyle = colours.accent;
  pen.strokeRect(from + 0.5, 0.5, size - 1, height - 1);
  const slider = byId("position");
  slider.max = duration;
  slider.value = frame.start + frame.span / 2;
  slider.ariaValueText = isTimed
    ? clockTime(frame.start)
    : `word ${Math.round(frame.start / SECONDS_PER_UNTIMED_WORD) + 1}`;
}

/** Dragging and the wheel move the frame; a click that did not drag calls `onClick`. */
function watchTimeline(onMove, onClick) {
  const canvas = byId("lanes");
  const seconds = (pixels) => timeAt(GUTTER + pixels) - frame.start;
  let drag = null;
  canvas.style.height = `${lanes.at(-1).top + lanes.at(-1).height}px`;
  canvas.addEventListener("pointerdown", (event) => {
    drag = { from: event.clientX, start: frame.start, hasMoved: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!drag || !event.buttons || !(drag.hasMoved ||= Math.abs(event.clientX - drag.from) > 4)) return;
    moveFrame(drag.start - seconds(event.clientX - drag.from));
    onMove();
  });
  canvas.addEventListener("click", (event) => {
    if (!drag?.hasMoved && event.offsetX >= GUTTER) onClick(timeAt(event.offsetX), event.offsetY);
    drag = null;
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      if (event.ctrlKey || event.metaKey) zoomFrame(Math.exp(event.deltaY / 300), timeAt(event.offsetX));
      else moveFrame(frame.start + seconds(event.deltaX + event.deltaY));
      onMove();
    },
    { passive: false },
  );
  byId("position").addEventListener("input", ({ target }) => {
    moveFrame(target.valueAsNumber - frame.span / 2);
    onMove();
  });
  new ResizeObserver(onMove).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    readColours();
    onMove();
  });
  readColours();
}
