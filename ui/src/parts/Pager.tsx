import { useParam } from "./useParam";

/** Where a list's page begins, kept in the address. */
export function useCursor(name: string) {
  const [text, set] = useParam(name);
  return { before: Number(text) || undefined, move: (id?: number) => set(id ? String(id) : "") };
}

interface Props {
  cursor: ReturnType<typeof useCursor>;
  next: number | null | undefined;
  labels?: [first: string, next: string];
}

export function Pager({ cursor, next, labels = ["Newest", "Older"] }: Props) {
  if (!cursor.before && !next) return null;
  return (
    <div className="row">
      <button disabled={!cursor.before} onClick={() => cursor.move()}>
        {labels[0]}
      </button>
      <button disabled={!next} onClick={() => cursor.move(next ?? undefined)}>
        {labels[1]}
      </button>
    </div>
  );
}
