// The audio, from inside the page or else from a link or a file that the reader chooses.

const audio = byId("audio");
const canPlay = view.sound !== null && isTimed;
let stopAt = Infinity;
// Where in the recording the player's sound starts. The page holds an excerpt, and a file holds it all.
let audioStart = 0;

function decodeBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

function loadAudio() {
  const offerChoice = () => (byId("unplayable").hidden = false);
  const embedded = byId("mp3").textContent;
  byId("mp3").remove();
  audio.addEventListener("error", offerChoice);
  // Animation frames stop in a hidden tab, and these events do not.
  audio.addEventListener("timeupdate", stopIfDue);
  byId("audio-file").addEventListener("change", ({ target }) => {
    if (target.files.length === 0) return;
    byId("unplayable").hidden = true;
    audioStart = 0;
    audio.src = URL.createObjectURL(target.files[0]);
  });
  if (embedded) audioStart = view.sound.start;
  if (embedded) audio.src = URL.createObjectURL(new Blob([decodeBase64(embedded)], { type: "audio/mpeg" }));
  else if (view.sound.link) audio.src = view.sound.link;
  else offerChoice();
}

function playhead() {
  return audioStart + audio.currentTime;
}

function play(start, end = Infinity) {
  if (!canPlay) return;
  audio.currentTime = Math.max(start - audioStart, 0);
  stopAt = end;
  // A refusal is either the next click interrupting this one, or an error that the notice reports.
  audio.play().catch(() => {});
}

function stopIfDue() {
  if (playhead() >= stopAt) audio.pause();
}
