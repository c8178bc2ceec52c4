import { type ComponentType, h, render } from "preact";

/** Draws the view that a one-file report holds, in place of its summary. */
export function drawFile<View>(Result: ComponentType<{ view: View }>): void {
  const into = document.getElementById("result")!;
  into.replaceChildren();
  render(h(Result, { view: JSON.parse(document.getElementById("view")!.textContent) as View }), into);
}
