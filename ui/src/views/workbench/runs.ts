import { skipToken, useQuery } from "@tanstack/react-query";
import { queries } from "../../api/client";
import { noteTried, type Draft } from "./drafts";

/** What a run was given. No hill means the house. */
export interface Setup {
  text: string;
  ruleset: string;
  hill: string;
}

export type Run<T> = Setup & { report: T };

/** A draft's latest run of one tool. It is kept with the queries, so it outlasts a look at
 * another page, and goes when the player signs out. */
export function useRun<T>(tool: string, { id, text, ruleset }: Draft, hill: string) {
  const options = { queryKey: ["run", tool, id], gcTime: Infinity, retry: false };
  const { data, error, isFetching } = useQuery<Run<T>>({ ...options, queryFn: skipToken });
  const stop = () => queries.cancelQueries(options);
  async function start(call: (signal: AbortSignal) => Promise<T>) {
    await stop();
    await queries.prefetchQuery({
      ...options,
      staleTime: 0,
      queryFn: async ({ signal }) => {
        const report = await call(signal);
        noteTried(id, text);
        return { text, ruleset, hill, report };
      },
    });
  }
  const stale = !!data && (data.text !== text || data.ruleset !== ruleset);
  return { data, error, running: isFetching, stale, start, stop };
}
