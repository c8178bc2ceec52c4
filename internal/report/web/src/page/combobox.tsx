import { useLayoutEffect, useState } from "preact/hooks";
import { thousands } from "../common/words";
import type { Suggestion } from "./api";
import { splitList } from "./choice";
import { rank } from "./lookups";

const mostSuggestions = 200;

interface Props {
  id: string;
  label: string;
  text: string;
  onText: (text: string) => void;
  suggestions: Suggestion[];
  /** Whether the text is a list, which a pick adds to. */
  several?: boolean;
  placeholder?: string;
  required?: boolean;
}

/** An input with a list to pick from, which narrows as one types. Any other text is still allowed. */
export function Combobox({ id, label, text, onText, suggestions, several, placeholder, required }: Props) {
  const [opened, setOpened] = useState<"typing" | "browsing" | null>(null);
  const [active, setActive] = useState(-1);

  const kept = several ? splitList(text) : [];
  const partial = opened === "typing" && !(several && /,\s*$/.test(text));
  const typed = partial ? (several ? kept.pop() ?? "" : text) : "";
  const matches = opened ? rank(suggestions, typed).filter(({ value }) => !kept.includes(value)) : [];
  const shown = matches.slice(0, mostSuggestions);
  const activeId = shown[active] ? `${id}-option-${active}` : undefined;
  useLayoutEffect(() => void (activeId && document.getElementById(activeId)?.scrollIntoView({ block: "nearest" })), [activeId]);

  function open(how: typeof opened, fallback = -1): void {
    setOpened(how);
    setActive(Math.max(how === "browsing" && !several ? suggestions.findIndex(({ value }) => value === text) : -1, fallback));
  }

  function pick({ value }: Suggestion): void {
    onText([...kept, value].join(", "));
    open(null);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (shown.length === 0) open("browsing", 0);
      else setActive(event.key === "ArrowDown" ? (active + 1) % shown.length : (active > 0 ? active : shown.length) - 1);
    } else if (event.key === "Enter" && activeId && shown[active].value !== text) {
      event.preventDefault();
      pick(shown[active]);
    } else if (event.key === "Enter" || event.key === "Escape") {
      // An Escape that closes the list must not also cancel a comparison.
      if (shown.length > 0) event.stopPropagation();
      open(null);
    }
  }

  const roles = suggestions.length > 0 && {
    role: "combobox", "aria-autocomplete": "list", "aria-controls": `${id}-list`, "aria-expanded": shown.length > 0, "aria-activedescendant": activeId,
  } as const;
  return (
    <div class={roles ? "combobox" : undefined}>
      <input id={id} aria-label={label} value={text} placeholder={placeholder} required={required} autocomplete="off" autocapitalize="off" spellcheck={false} {...roles as object}
        onInput={(event) => { onText(event.currentTarget.value); open("typing"); }} onClick={() => open("browsing")} onBlur={() => open(null)} onKeyDown={onKeyDown} />
      {/* A press on the list would otherwise blur the input, and close the list before the click. */}
      <ul id={`${id}-list`} class="suggestions" role="listbox" tabindex={-1} aria-label={label} hidden={shown.length === 0} onMouseDown={(event) => event.preventDefault()}>
        {shown.map((suggestion, at) => (
          <li id={`${id}-option-${at}`} role="option" aria-selected={at === active} data-value={suggestion.value} onClick={() => pick(suggestion)}>
            <code>{suggestion.value}</code><span class="muted">{suggestion.hint}</span>
          </li>
        ))}
        {matches.length > shown.length && <li class="muted" role="presentation">{thousands(matches.length - shown.length)} more; type to narrow</li>}
      </ul>
    </div>
  );
}
