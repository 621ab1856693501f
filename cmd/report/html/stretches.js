// Unpacks the run's stretches, which digest.h describes, and its frames and pictures.
import { Varints } from './varints.js';

/** Each stretch's entries lie from its `first` to its `last` in `slots` and `ticks`. */
export function unpackDigest(base64) {
  const numbers = new Varints(base64),
    room = numbers.bytes.length >> 1;
  const stretches = [],
    slots = new Int32Array(room),
    ticks = new Float64Array(room);
  for (let from = 0, picture = 0, last = 0; !numbers.isOver;) {
    const to = from + numbers.next(),
      work = numbers.next(),
      first = last;
    picture += numbers.next();
    const frames = numbers.next(),
      isCut = numbers.next() > 0;
    for (let left = numbers.next(), slot = 0; left; left--, last++) {
      slot += numbers.next();
      slots[last] = slot;
      ticks[last] = numbers.next();
    }
    stretches.push({
      index: stretches.length,
      from,
      to,
      work,
      picture,
      frames,
      isCut,
      first,
      last,
      packed: null,
      stints: null,
    });
    from = to;
  }
  return { stretches, slots, ticks };
}

export function unpackFrames(base64) {
  const numbers = new Varints(base64),
    frames = [];
  if (numbers.isOver) return frames;
  for (let number = numbers.next(), from = numbers.next(); !numbers.isOver; number++) {
    const packed = numbers.next(),
      to = from + Math.floor(packed / 2);
    frames.push({ number, from, to, isLate: packed % 2 === 1 });
    from = to;
  }
  return frames;
}

/** Picture 0 is the loading before the first swap, and is left out. */
export function joinPictures(stretches, interval) {
  const pictures = [];
  for (const { picture: number, from, to, work, frames } of stretches) {
    if (!number) continue;
    if (pictures.at(-1)?.number !== number) pictures.push({ number, from, work: 0, frames, isLate: frames > interval });
    pictures.at(-1).to = to;
    pictures.at(-1).work += work;
  }
  return pictures;
}
