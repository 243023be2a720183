import { useSearchParams } from "wouter";

/** State that lives in the address, and so survives a reload. The default is left out of it. */
export function useParam(name: string, fallback = ""): [string, (value: string) => void] {
  const [params, setParams] = useSearchParams();
  const set = (value: string) => {
    const next = new URLSearchParams(location.search);
    if (value === fallback) next.delete(name);
    else next.set(name, value);
    setParams(next, { replace: true });
  };
  return [params.get(name) ?? fallback, set];
}

export const naturalOf = (text: string | null) =>
  text && /^\d+$/.test(text) ? Number(text) : undefined;
