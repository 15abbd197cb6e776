// The other side of PackedArrays in player_data.cpp.

/** @typedef {{at: number, count: number}} BytesPlace */
/** @typedef {BytesPlace & {order: number}} WordsPlace */
/** @typedef {{high: WordsPlace, low?: WordsPlace}} NumbersPlace */
/** @typedef {{list: string[], indexes: WordsPlace}} TextsPlace */
/** @typedef {Float32Array | Float64Array} Numbers */

class PackedArrays {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.all = bytes;
  }

  /** @param {BytesPlace} place */
  bytes({at, count}) {
    return this.all.subarray(at, at + count);
  }

  /** @param {WordsPlace} place */
  words({at, count, order}) {
    const planes = this.all.subarray(at);
    const words = new Uint32Array(count);
    for (let i = 0; i < count; ++i) {
      const folded = planes[i] | planes[count + i] << 8 | planes[2 * count + i] << 16 |
                     planes[3 * count + i] << 24;
      words[i] = (folded >>> 1) ^ -(folded & 1);
    }
    for (let pass = 0; pass < order; ++pass) {
      for (let i = 1; i < count; ++i) {
        words[i] += words[i - 1];
      }
    }
    return words;
  }

  /**
   * @param {NumbersPlace} place
   * @returns {Numbers}
   */
  numbers(place) {
    const high = this.words(place.high);
    if (!place.low) {
      return new Float32Array(high.buffer);
    }
    const low = this.words(place.low);
    const view = new DataView(new ArrayBuffer(8));
    return new Float64Array(high.length).map((_, i) => {
      view.setUint32(0, high[i]);
      view.setUint32(4, low[i]);
      return view.getFloat64(0);
    });
  }

  /**
   * @param {TextsPlace} place
   * @returns {(index: number) => string} Empty past the end.
   */
  texts(place) {
    const indexes = this.words(place.indexes);
    return (index) => place.list[indexes[index]] ?? '';
  }
}

/**
 * @param {string} base64
 * @returns {Promise<{header: RunHeader, arrays: PackedArrays}>}
 */
async function unpack(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) {
    packed[i] = text.charCodeAt(i);
  }
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = 4 + new DataView(bytes.buffer).getUint32(0, true);
  return {
    header: JSON.parse(new TextDecoder().decode(bytes.subarray(4, end))),
    arrays: new PackedArrays(bytes.subarray(end)),
  };
}

/**
 * Reads one list of a FrameGrid, which frames.hpp describes.
 * @param {Uint8Array} bytes
 * @returns {number[]} x and y of each cell.
 */
function unpackCells(bytes) {
  const more = 128;
  let at = 0;
  const number = () => {
    let value = 0;
    for (let weight = 1; ; weight *= more) {
      const byte = bytes[at++];
      value += (byte % more) * weight;
      if (byte < more) {
        return value;
      }
    }
  };
  const step = () => {
    const folded = number();
    return folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2;
  };
  const cells = [];
  for (let x = 0, y = 0; at < bytes.length;) {
    const distance = number();
    if (distance === 0) {
      y += step();
      x += step();
    }
    x += distance;
    cells.push(x, y);
  }
  return cells;
}
