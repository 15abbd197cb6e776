// Numbers as text, and round values for axes.

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * The fewest digits that read back as the value.
 * @param {number} value
 * @param {boolean} isBinary32
 */
function exactText(value, isBinary32) {
  const binary32Digits = 9;
  const firstInexactInteger = 2 ** 53;
  if (Number.isNaN(value)) {
    return '';
  }
  if (Object.is(value, -0)) {
    return '-0';
  }
  const isWhole = Number.isInteger(value) && Math.abs(value) < firstInexactInteger;
  for (let digits = 1; isBinary32 && !isWhole && digits <= binary32Digits; ++digits) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) {
      return String(rounded);
    }
  }
  return String(value);
}

/**
 * For a label.
 * @param {number} value
 */
function roughText(value, digits = 10) {
  return String(Number(value.toPrecision(digits)));
}

/**
 * About `count` round values from `least` to `most`.
 * @param {number} least
 * @param {number} most
 * @param {number} count
 */
function roundValues(least, most, count) {
  const wanted = (most - least) / Math.max(1, count);
  const power = 10 ** Math.floor(Math.log10(wanted));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= wanted) ?? 10);
  const first = Math.ceil(least / step);
  const length = clamp(Math.floor(most / step) - first + 1, 0, count + 1) || 0;
  return Array.from({length}, (_, i) => (first + i) * step);
}
