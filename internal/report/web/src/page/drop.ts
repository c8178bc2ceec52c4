import { type Role, roles } from "../types";
import type { Files } from "./api";
import { useWindowEvent } from "./events";

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / 1e6).toLocaleString("en-US")} MB`;

/** Takes files that are dropped anywhere on the page, where the browser would leave the page for them. */
export function useDrop(onFiles: (files: File[], on?: Role) => void): void {
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  const mark = (dragging: boolean): void => void document.body.classList.toggle("dragging", dragging);
  useWindowEvent("dragleave", (event) => mark(event.relatedTarget !== null && hasFiles(event)));
  useWindowEvent("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    mark(true);
  });
  useWindowEvent("drop", (event) => {
    mark(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    onFiles([...event.dataTransfer!.files], roles.find((role) => event.target instanceof Element && event.target.closest(`.field-${role}`)));
  });
}

/** Says why files cannot be sent, before any is. `count` is how many were just dropped. */
export function refusal(count: number, files: Files, limit: number): string {
  const size = roles.reduce((sum, role) => sum + (files[role]?.size ?? 0), 0);
  if (limit === 0) return "This server takes no dropped files, since it can be reached from other machines. Put them in the folder that it serves.";
  if (count > 2) return `${count} files were dropped. Drop two: the source and the target.`;
  return size > limit ? `The files have ${megabytes(size)} together, and the limit is ${megabytes(limit)}. Serve their folder with --files.` : "";
}
