interface Props<T> {
  label: string;
  options: readonly T[];
  chosen: T;
  choose: (option: T) => void;
}

export function Choices<T extends string | number>({ label, options, chosen, choose }: Props<T>) {
  return (
    <div className="row" role="group" aria-label={label} style={{ gap: "0.35rem" }}>
      {options.map((option) => (
        <button key={option} aria-pressed={option === chosen} onClick={() => choose(option)}>
          {option}
        </button>
      ))}
    </div>
  );
}
