import { useId, type ComponentProps, type ReactNode } from "react";
import { Failure } from "../../parts/states";
import "./account.css";

export interface Values {
  text: (name: string) => string;
  /** Undefined if left empty, for the server's default. */
  number: (name: string) => number | undefined;
  files: (name: string) => File[];
  clear: () => void;
}

interface FormProps {
  action: string;
  /** What submitting starts. Its refusal is shown, and what was typed stays. */
  call: { isPending?: boolean; error: unknown };
  onSubmit: (values: Values) => void;
  children: ReactNode;
}

export function Form({ action, call, onSubmit, children }: FormProps) {
  return (
    <>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          if (!call.isPending) onSubmit(valuesOf(event.currentTarget));
        }}
      >
        {children}
        <button className="primary" aria-busy={call.isPending}>
          {action}
        </button>
      </form>
      <Failure error={call.error} />
    </>
  );
}

function valuesOf(form: HTMLFormElement): Values {
  const data = new FormData(form);
  const text = (name: string) => ((data.get(name) as string | null) ?? "").trim();
  return {
    text,
    number: (name) => (text(name) ? Number(text(name)) : undefined),
    files: (name) => data.getAll(name) as File[],
    clear: () => form.reset(),
  };
}

export function Field({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <label className={`field ${input.type ?? "text"}-field`}>
      <span className="label">{label}</span>
      <input autoComplete="off" autoCapitalize="none" spellCheck={false} {...input} />
    </label>
  );
}

type ChoiceProps = { label: string; options: readonly string[] } & ComponentProps<"select">;

export function Choice({ label, options, ...select }: ChoiceProps) {
  const id = useId();
  return (
    <div className="field">
      <label className="label" htmlFor={id}>
        {label}
      </label>
      <select id={id} {...select}>
        {options.map((option) => (
          <option key={option} value={option}>
            {option.replaceAll("_", " ") || "any"}
          </option>
        ))}
      </select>
    </div>
  );
}
