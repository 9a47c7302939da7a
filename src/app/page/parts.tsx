// The small parts that every screen is made of.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";

export function Fault({ children }: { children: string | undefined }): VNode | null {
  return children ? (
    <p class="box fault" role="alert">
      {children}
    </p>
  ) : null;
}

export function Notices({ notices }: { notices: readonly string[] }): VNode | null {
  return notices.length > 0 ? (
    <details class="notices">
      <summary>{notices.length === 1 ? "One thing to know" : `${notices.length} things to know`}</summary>
      <ul>
        {notices.map((notice) => (
          <li key={notice}>{notice}</li>
        ))}
      </ul>
    </details>
  ) : null;
}

/** It takes the focus, so that the keyboard goes on from the top of a new screen. */
export function Heading({ children }: { children: string }): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  useEffect(() => {
    document.title = `${children} · coldread`;
  }, [children]);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {children}
    </h1>
  );
}

export const Empty = ({ title, children }: { title: string; children: ComponentChildren }): VNode => (
  <div class="empty">
    <h2>{title}</h2>
    <p>{children}</p>
  </div>
);

/** A table that is wider than the window can be moved with the keys. */
export const Wide = ({ label, children }: { label: string; children: ComponentChildren }): VNode => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to take the focus
  <section class="wide" aria-label={label} tabIndex={0}>
    {children}
  </section>
);

interface Control<Value> {
  readonly label: string;
  readonly hint?: string | undefined;
  readonly value: Value;
  onChange(value: Value): void;
}

function Labelled({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string | undefined;
  children(ids: { id: string; "aria-describedby": string }): VNode;
}): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-hint` })}
      <small id={`${id}-hint`}>{hint}</small>
    </div>
  );
}

export const TextField = ({
  value,
  onChange,
  placeholder,
  ...about
}: Control<string> & { placeholder?: string }): VNode => (
  <Labelled {...about}>
    {(ids) => (
      <input
        {...ids}
        type="text"
        value={value}
        placeholder={placeholder}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
    )}
  </Labelled>
);

export const TextArea = ({ value, onChange, ...about }: Control<string>): VNode => (
  <Labelled {...about}>
    {(ids) => (
      <textarea {...ids} rows={5} value={value} onInput={({ currentTarget }) => onChange(currentTarget.value)} />
    )}
  </Labelled>
);

export const NameField = (control: Omit<Control<string>, "label">): VNode => (
  <TextField label="Your name" {...control} />
);

/** The name that was last typed in this tab. */
export function useName(): [string, (name: string) => void] {
  const [name, setName] = useState(sessionStorage.getItem("name") ?? "");
  useEffect(() => sessionStorage.setItem("name", name), [name]);
  return [name, setName];
}

interface WelcomeProps {
  readonly title: string;
  readonly children: ComponentChildren;
  /** The button's words, and those who have been here before. */
  readonly start: string;
  readonly names: readonly string[];
  /** Another control, and whether it has been filled in. */
  readonly more?: VNode | false;
  readonly isReady?: boolean;
  onName(name: string): void;
}

/** Asks who is about to go through a queue. */
export function Welcome({ title, children, start, names, more, isReady = true, onName }: WelcomeProps): VNode {
  const [name, setName] = useName();
  return (
    <form
      class="panel narrow"
      onSubmit={(event) => {
        event.preventDefault();
        onName(name);
      }}
    >
      <h2>{title}</h2>
      <p>{children}</p>
      <NameField hint="Each person's answers are kept under their name." value={name} onChange={setName} />
      {more}
      <div class="actions">
        <button type="submit" class="primary" disabled={name.trim() === "" || !isReady}>
          {start}
        </button>
        {names.map((own) => (
          <button
            key={own}
            type="button"
            onClick={() => {
              setName(own);
              onName(own);
            }}
          >
            Go on as {own}
          </button>
        ))}
      </div>
    </form>
  );
}

/** In milliseconds. */
const DOUBLE_CLICK = 500;

/** One turn's text and controls. Its keys work wherever the focus is, and the second click of a double click is lost, as it would answer for the next turn. */
export function Sides({
  isEven = true,
  onKey,
  children,
}: {
  isEven?: boolean;
  onKey(event: KeyboardEvent): void;
  children: ComponentChildren;
}): VNode {
  const [shownAt] = useState(Date.now);
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): unknown =>
      event.repeat || event.ctrlKey || event.metaKey || event.altKey || onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
  return (
    <div
      class={isEven ? "sides even" : "sides"}
      onClickCapture={(event) => event.detail > 1 && Date.now() - shownAt < DOUBLE_CLICK && event.stopPropagation()}
    >
      {children}
    </div>
  );
}

export type Options = readonly (string | readonly [value: string, shown: string])[];

/** A value that is not on the list stays on it. */
export function optionsOf(options: Options, value: string): VNode[] {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return [...pairs, ...(pairs.some(([own]) => own === value) ? [] : [[value, value]])].map(([own, shown]) => (
    <option key={own} value={own}>
      {shown}
    </option>
  ));
}

export const Select = ({ value, onChange, options, ...about }: Control<string> & { options: Options }): VNode => (
  <Labelled {...about}>
    {(ids) => (
      <select {...ids} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {optionsOf(options, value)}
      </select>
    )}
  </Labelled>
);

export const Check = ({ label, value, onChange }: Control<boolean>): VNode => (
  <label class="check">
    <input type="checkbox" checked={value} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
    {label}
  </label>
);

export const toggled = (values: readonly string[], value: string): string[] =>
  values.includes(value) ? values.filter((own) => own !== value) : [...values, value];

export const Checks = ({
  label,
  hint,
  value,
  onChange,
  options,
}: Control<readonly string[]> & { options: readonly string[] }): VNode => (
  <fieldset class="field">
    <legend>{label}</legend>
    <div class="checks">
      {[...new Set([...options, ...value])].map((option) => (
        <Check
          key={option}
          label={option}
          value={value.includes(option)}
          onChange={() => onChange(toggled(value, option))}
        />
      ))}
    </div>
    <small>{hint}</small>
  </fieldset>
);

export function DropZone({
  title,
  status,
  onFiles,
  children,
}: {
  title: string;
  status: string | undefined;
  onFiles(files: File[]): void;
  children?: ComponentChildren;
}): VNode {
  const [isOver, setOver] = useState(false);
  const take = (files: FileList | null | undefined): void => {
    if (files?.length) onFiles([...files]);
  };
  return (
    <label
      class={isOver ? "drop over" : "drop"}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer?.files);
      }}
    >
      <strong aria-live="polite">{status ?? title}</strong>
      {children}
      <input
        class="unseen"
        type="file"
        multiple
        onChange={({ currentTarget }) => {
          take(currentTarget.files);
          currentTarget.value = "";
        }}
      />
    </label>
  );
}
