// Paper has no "show more" and no scrolling, so what is drawn a part at a time is drawn whole for it.

import { options } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const medium = matchMedia("print");
const listeners = new Set<(printing: boolean) => void>();
let printing = medium.matches;

/** Draws at once, since the browser lays out the pages as soon as its event is over. */
function announce(now: boolean): void {
  let drawNow: (() => void) | undefined;
  printing = now;
  options.debounceRendering = (draw) => drawNow = draw;
  for (const listener of listeners) listener(now);
  options.debounceRendering = undefined;
  drawNow?.();
}

addEventListener("beforeprint", () => announce(true));
addEventListener("afterprint", () => announce(medium.matches));
medium.addEventListener("change", ({ matches }) => announce(matches));

export function usePrinting(): boolean {
  const [, setPrinting] = useState(printing);
  useLayoutEffect(() => {
    listeners.add(setPrinting);
    return () => void listeners.delete(setPrinting);
  }, []);
  return printing;
}
