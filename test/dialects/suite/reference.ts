// A plain reading of the conversion rules, in whole-number arithmetic, to compare the engines with.

/** A decimal text as [numerator, denominator], or undefined. */
function fraction(text) {
  const match = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i.exec(
    text.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, ''),
  );
  const [, sign, whole = '', part = '', exponent = '0'] = match ?? [];
  if (whole + part === '') return undefined;
  const power = Number(exponent) - part.length;
  const digits = BigInt(sign + whole + part);
  return power >= 0 ? [digits * 10n ** BigInt(power), 1n] : [digits, 10n ** BigInt(-power)];
}

/** The text times the scale, in units of the type's last digit. Null when the type cannot hold it. */
export function exactUnits(text, type, scale = '1') {
  const value = fraction(text);
  if (!value) return null;
  const [, precision, digits = '0'] = /^numeric\((\d+),(\d+)\)$/.exec(type) ?? [];
  const factor = fraction(scale);
  const [top, bottom] = [value[0] * factor[0] * 10n ** BigInt(digits), value[1] * factor[1]];
  if (top % bottom !== 0n) return null;
  const units = top / bottom;
  const fits = precision
    ? (units < 0n ? -units : units) < 10n ** BigInt(precision)
    : BigInt.asIntN({ smallint: 16, integer: 32, bigint: 64 }[type], units) === units;
  return fits ? units : null;
}

export const nearestDouble = (text) =>
  fraction(text) && Number.isFinite(Number(text)) ? Number(text) + 0 : null;
