// Paper has no "show more" and no scrolling, so what is drawn a part at a time is drawn whole for it.

import { options } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const medium = matchMedia("print");
const listeners = new Set<(printing: boolean) => void>();
let printing = medium.matches;
// The medium goes back and forth while a browser prints.
let asked = false;

/** Draws at once, since the browser lays out the pages as soon as its event is over. */
function announce({ type }: Event): void {
  let drawNow: (() => void) | undefined;
  if (type !== "change") asked = type === "beforeprint";
  printing = asked || medium.matches;
  options.debounceRendering = (draw) => drawNow = draw;
  for (const listener of listeners) listener(printing);
  options.debounceRendering = undefined;
  drawNow?.();
}

addEventListener("beforeprint", announce);
addEventListener("afterprint", announce);
medium.addEventListener("change", announce);

export function usePrinting(): boolean {
  const [, setPrinting] = useState(printing);
  useLayoutEffect(() => {
    listeners.add(setPrinting);
    return () => void listeners.delete(setPrinting);
  }, []);
  return printing;
}
