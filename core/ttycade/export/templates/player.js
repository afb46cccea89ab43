// Plays the frames that export/page.py packed. A frame is [ms, new tiles, [place, tile, ...]].
const SCALE = 2; // pixels of the canvas to one of a cell, so that it is sharp on a phone
const LEAD_IN_MS = 1500; // a jump to a highlight lands a little before it
const [canvas, play, seek, speed, time, highlights, packed] =
  ["screen", "play", "seek", "speed", "time", "highlights", "frames"].map((id) => document.getElementById(id));
const [columns, rows, cellWidth, cellHeight] =
  ["columns", "rows", "cellWidth", "cellHeight"].map((name) => Number(canvas.dataset[name]));
const endMs = Number(seek.max);

async function unpack(text) {
  const pieces = text.trim().split("\n").map((line) => Uint8Array.from(atob(line), (c) => c.charCodeAt(0)));
  const stream = new Blob(pieces).stream().pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(stream).text()).trim().split("\n").map((line) => JSON.parse(line));
}

const frames = await unpack(packed.textContent);
const tiles = frames.flatMap(([, added]) => added);
const cells = new Array(columns * rows).fill(null); // the tile at each place, after `applied` frames
let painted = [...cells], applied = 0, nowMs = 0, playing = false, request = 0;

canvas.width = columns * cellWidth * SCALE;
canvas.height = rows * cellHeight * SCALE;
const pen = canvas.getContext("2d");
pen.scale(SCALE, SCALE);
pen.textAlign = "center";

function paint(tile, place) {
  const x = (place % columns) * cellWidth, y = Math.floor(place / columns) * cellHeight;
  if (!tile) return pen.clearRect(x, y, cellWidth, cellHeight);
  const width = tile.columns * cellWidth;
  pen.save();
  pen.translate(x, y);
  pen.beginPath();
  pen.rect(0, 0, width, cellHeight);
  pen.clip(); // or a tall letter would leave marks on its neighbours
  pen.fillStyle = tile.paper;
  pen.fill();
  pen.fillStyle = tile.ink;
  pen.globalAlpha = tile.shade;
  pen.font = `${tile.bold ? "bold " : ""}16px "DejaVu Sans Mono", Menlo, Consolas, monospace`;
  if (tile.shapes) tile.shapes.forEach((shape) => pen.fillRect(...shape));
  else pen.fillText(tile.glyph, width / 2, cellHeight * 0.75, width);
  pen.restore();
}

function draw() {
  let text = ""; // for screen readers
  for (let place = 0; place < cells.length; place += cells[place]?.columns ?? 1) {
    if (cells[place] !== painted[place]) paint(cells[place], place);
    painted[place] = cells[place];
    if (cells[place]?.columns === 2) painted[place + 1] = undefined; // it is covered
    text += (place % columns ? "" : "\n") + (cells[place]?.glyph ?? " ");
  }
  canvas.textContent = text;
}

function goTo(ms) {
  nowMs = Math.max(0, Math.min(ms, endMs));
  const before = applied;
  if (applied && frames[applied - 1][0] > nowMs) {
    cells.fill(null);
    applied = 0;
  }
  for (; applied < frames.length && frames[applied][0] <= nowMs; applied++) {
    const pairs = frames[applied][2];
    for (let i = 0; i < pairs.length; i += 2) cells[pairs[i]] = tiles[pairs[i + 1]];
  }
  if (applied !== before) draw();
  const seconds = Math.floor(nowMs / 1000);
  time.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  seek.value = nowMs;
}

function setPlaying(wanted) {
  playing = wanted;
  play.textContent = playing ? "Pause" : "Play";
  cancelAnimationFrame(request);
  if (!playing) return;
  if (nowMs >= endMs) goTo(0);
  let last = null;
  request = requestAnimationFrame(function tick(now) {
    goTo(nowMs + (now - (last ?? now)) * Number(speed.value));
    last = now;
    if (nowMs >= endMs) setPlaying(false);
    else request = requestAnimationFrame(tick);
  });
}

play.onclick = canvas.onclick = () => setPlaying(!playing);
seek.oninput = () => goTo(Number(seek.value));
document.onvisibilitychange = () => document.hidden && setPlaying(false);
for (const button of highlights.children) {
  button.onclick = () => {
    goTo(Number(button.value) - LEAD_IN_MS);
    setPlaying(true);
    canvas.scrollIntoView({ block: "nearest" });
  };
}
document.onkeydown = (event) => {
  const step = { ArrowLeft: -5000, ArrowRight: 5000 }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === speed) return;
  if (step) goTo(nowMs + step);
  else if (event.key === " " && event.target.tagName !== "BUTTON") setPlaying(!playing);
  else return;
  event.preventDefault();
};

goTo(0);
setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
