const UNKNOWN = "–";

export function count(value?: number): string {
  return value?.toLocaleString("en") ?? UNKNOWN;
}

export function compact(value: number): string {
  return value.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function bytes(value?: number): string {
  if (value === undefined) return UNKNOWN;
  const power = Math.min(5, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${Number((value / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB"][power]}`;
}

/** Rounds down, so that only the whole is 100%. */
export function percent(share: number): string {
  return `${Math.floor(share * 1000) / 10}%`;
}

/** Turns `create_index` into `Create index`. */
export function words(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

const UNITS = [
  ["year", 31_536_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function fromNow(time: string): string {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  return unit ? new Intl.RelativeTimeFormat("en").format(Math.round(seconds / unit[1]), unit[0]) : "just now";
}
