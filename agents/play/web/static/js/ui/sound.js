// The table's sounds, made on the spot from noise and plain tones, and the tick of a phone's motor.

import { saved } from "../storage/store.js";

/**
 * @typedef {object} Part A tone, or a burst of noise around a pitch, that dies away.
 * @property {"tone" | "noise"} kind
 * @property {number} hz
 * @property {number} seconds
 * @property {number} volume
 * @property {number} delay
 */

/** @type {(kind: Part["kind"]) => (hz: number, seconds: number, volume: number, delay?: number) => Part} */
const part =
  (kind) =>
  (hz, seconds, volume, delay = 0) => ({ kind, hz, seconds, volume, delay });
const [tone, noise] = [part("tone"), part("noise")];
/** @param {number} delay */
const rap = (delay) => [tone(170, 0.11, 0.5, delay), noise(700, 0.04, 0.5, delay)];
/** @param {number[]} notes */
const chime = (...notes) => notes.map((hz, place) => tone(hz, 0.45, 0.13, place * 0.1));

const SOUNDS = {
  pickUp: [noise(3200, 0.12, 0.22)],
  putDown: [noise(1500, 0.06, 0.4), tone(140, 0.06, 0.2)],
  deal: Array.from({ length: 10 }, (_, card) => noise(2600, 0.035, 0.22, card * 0.045)),
  refuse: [tone(196, 0.14, 0.16)],
  knock: [...rap(0), ...rap(0.16)],
  winRound: chime(523, 784),
  winMatch: chime(523, 659, 784, 1047),
  lose: chime(392, 311),
};

/** At Instant speed several moves come at once, and are heard one after another. */
const LEAST_GAP_SECONDS = 0.09;
const SILENCE = 0.001;
const TICK_MS = 12;

/** @type {{context: AudioContext, hiss: AudioBuffer} | undefined} */
let audio;
let freeAt = 0;

/** Browsers start audio only inside a gesture, and a phone stops it again when it sleeps. */
export function wakeSound() {
  if (!saved().settings.sound || !globalThis.AudioContext) return;
  if (!audio) {
    const context = new AudioContext();
    const hiss = context.createBuffer(1, context.sampleRate / 4, context.sampleRate);
    hiss.copyToChannel(
      hiss.getChannelData(0).map(() => Math.random() * 2 - 1),
      0,
    );
    audio = { context, hiss };
  }
  // With no sound device this is refused, and the game goes on in silence.
  audio.context.resume().catch(() => {});
}

/** @param {keyof typeof SOUNDS} name */
export function playSound(name) {
  if (!saved().settings.sound || audio?.context.state !== "running") return;
  const { context, hiss } = audio;
  const now = Math.max(context.currentTime, freeAt);
  freeAt = now + LEAST_GAP_SECONDS;
  for (const { kind, hz, seconds, volume, delay } of SOUNDS[name]) {
    const [start, end] = [now + delay, now + delay + seconds];
    const fade = new GainNode(context, { gain: 0 });
    fade.gain.setValueAtTime(0, start).linearRampToValueAtTime(volume, start + 0.005);
    fade.gain.exponentialRampToValueAtTime(SILENCE, end);
    const source =
      kind === "tone"
        ? new OscillatorNode(context, { frequency: hz })
        : new AudioBufferSourceNode(context, { buffer: hiss });
    const filter = new BiquadFilterNode(context, { type: "bandpass", frequency: hz });
    source.connect(filter).connect(fade).connect(context.destination);
    source.start(start);
    source.stop(end);
  }
}

/** Vibrate briefly. Safari cannot, and other browsers refuse before the player's first gesture. */
export function tick() {
  if (saved().settings.sound && audio) navigator.vibrate?.(TICK_MS);
}
