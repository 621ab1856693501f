// Reads the numbers of varint.h from base64.

export class Varints {
  constructor(base64) {
    this.bytes = atob(base64);
    this.at = 0;
  }

  get isOver() {
    return this.at >= this.bytes.length;
  }

  next() {
    let value = 0,
      scale = 1,
      byte = 128;
    while (byte > 127) {
      byte = this.bytes.charCodeAt(this.at++);
      value += (byte & 127) * scale;
      scale *= 128;
    }
    return value;
  }
}
