// Keeps only the rows near the scroll position in the document. Two empty spaces stand for all the others.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RowPage, RowQuery, RowReader } from "./reader";

const step = 40;
const rowHeight = 50;
// Browsers cut off a box that is much taller.
const tallest = 8_000_000;
const scrollPause = 60;

/** A row, and how far its top is below the grid's heading. */
interface Place { row: number; offset: number }
export interface Shown extends RowPage { start: number; query: RowQuery; place: Place }

const heightOfEach = (total: number): number => Math.min(rowHeight, tallest / total);
const startAround = (row: number): number => Math.max(Math.floor(row / step) - 1, 0) * step;
const drawnRows = (box: HTMLElement): Element[] => [...box.querySelectorAll("tbody[data-row]")];
const topEdge = (box: HTMLElement): number => box.getBoundingClientRect().top + box.clientTop + (box.querySelector("thead")?.offsetHeight ?? 0);

/** Tells which row is at the top of the box, drawn or not. */
function locate(box: HTMLElement | null, shown: Shown | null): Place {
  if (!box || !shown?.rows.length) return { row: 0, offset: 0 };
  const { start, total } = shown;
  const [edge, end] = [topEdge(box), start + shown.rows.length];
  if (end < total && box.scrollTop + box.clientHeight >= box.scrollHeight - 2) return { row: total - 1, offset: 0 };
  const boxes = drawnRows(box).map((row) => row.getBoundingClientRect());
  if (boxes[0].top > edge + 1) return { row: Math.max(start - Math.ceil((boxes[0].top - edge) / heightOfEach(total)), 0), offset: 0 };
  const at = boxes.findIndex(({ bottom }) => bottom > edge);
  if (at >= 0) return { row: start + at, offset: boxes[at].top - edge };
  return { row: Math.min(end + Math.floor((edge - boxes[boxes.length - 1].bottom) / heightOfEach(total)), total - 1), offset: 0 };
}

/** The rows that were shown stay until others have come, so a failure loses nothing. */
export function useWindow(read: RowReader, query: RowQuery) {
  const box = useRef<HTMLDivElement>(null);
  const [shown, setShown] = useState<Shown | null>(null);
  const [status, setStatus] = useState<"loading" | "ready" | Error>("loading");
  const latest = useRef({ shown, start: 0, request: new AbortController(), timer: 0 }).current;
  latest.shown = shown;

  async function load(start: number, place?: Place): Promise<void> {
    stop();
    const { signal } = latest.request = new AbortController();
    latest.start = start;
    setStatus("loading");
    try {
      const page = await read(query, start, 3 * step, signal);
      if (signal.aborted) return;
      // The reader may have scrolled on meanwhile.
      setShown({ ...page, start, query, place: place ?? locate(box.current, latest.shown) });
      setStatus("ready");
    } catch (error) {
      if (!signal.aborted) setStatus(error as Error);
    }
  }

  function stop(): void {
    latest.request.abort();
    clearTimeout(latest.timer);
  }

  function goTo(row: number): void {
    void load(startAround(row), { row, offset: 0 });
  }

  function onScroll(): void {
    clearTimeout(latest.timer);
    latest.timer = setTimeout(() => {
      const start = startAround(locate(box.current, latest.shown).row);
      if (latest.shown?.query === query && latest.shown.total > 3 * step && start !== latest.start) void load(start);
    }, scrollPause);
  }

  useEffect(() => {
    goTo(0);
    return stop;
  }, [read, query]);

  useLayoutEffect(() => {
    const row = box.current && shown && drawnRows(box.current)[shown.place.row - shown.start];
    const shift = row ? row.getBoundingClientRect().top - topEdge(box.current!) - shown.place.offset : 0;
    if (Math.abs(shift) >= 1) box.current!.scrollTop += shift;
  }, [shown]);

  const each = heightOfEach(shown?.total ?? 1);
  const [above, below] = shown ? [shown.start * each, (shown.total - shown.start - shown.rows.length) * each] : [0, 0];
  return { box, shown, status, above, below, goTo, onScroll };
}
