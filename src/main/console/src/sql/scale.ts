/** An axis from round number to round number, which holds all the values. */
export function roundScale(values: number[], steps: number) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = (most - least || Math.abs(most) || 1) / steps;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  const length = Math.max(1, Math.ceil(most / step) - first);
  return {
    ticks: Array.from({ length: length + 1 }, (_, index) => Number(((first + index) * step).toPrecision(12))),
    /** Where a value lies, from 0 to 1. */
    share: (value: number) => (value / step - first) / length,
  };
}

export function tickLabel(value: number): string {
  const notation = Math.abs(value) >= 10_000 ? "compact" : "standard";
  return value.toLocaleString("en", { notation, maximumSignificantDigits: 6, useGrouping: false });
}
