import { useEffect, useRef } from "preact/hooks";

/** Calls the handler of the latest drawing. */
export function useWindowEvent<Name extends keyof WindowEventMap>(name: Name, handle: (event: WindowEventMap[Name]) => void): void {
  const latest = useRef(handle);
  latest.current = handle;
  useEffect(() => {
    const listener = (event: WindowEventMap[Name]): void => latest.current(event);
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  }, [name]);
}

/** Passes over the second half of a double click, which would undo the first or press what took its place. */
export const once = (act: () => void) => (event: MouseEvent): void => {
  if (event.detail < 2) act();
};
