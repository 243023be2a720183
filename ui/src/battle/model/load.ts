import type { Film, RoundSource } from "./types";

export const load: (source: RoundSource, signal: AbortSignal) => Promise<Film> = () =>
  Promise.reject(new Error("films are not served yet"));
