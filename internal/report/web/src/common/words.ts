export function thousands(n: number): string {
  return n.toLocaleString("en-US");
}

export function counted(n: number, noun: string): string {
  return `${thousands(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** Rounds down, so that one change in a million does not read as 100%. */
export function percent(part: number, whole: number): string {
  if (part === 0) return "0%";
  if (part === whole) return "100%";
  const tenths = Math.floor(part * 1000 / whole);
  return tenths === 0 ? "<0.1%" : `${(tenths / 10).toFixed(1)}%`;
}
