import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { http, result, type Schema } from "../../api/client";
import type { Draft } from "./drafts";

export interface Problem {
  kind: "error" | "warning" | "flaw";
  message: string;
  line?: number | null;
  column?: number;
  fix?: string | null;
  /** The word that a misspelt one stands for. */
  meant?: string;
}

const PAUSE_MS = 300;

/** Checks the draft whenever typing pauses. The result names the text that it is about. */
export function useCheck(draft: Draft, enabled: boolean) {
  const [text, setText] = useState(draft.text);
  useEffect(() => {
    const timer = setTimeout(setText, PAUSE_MS, draft.text);
    return () => clearTimeout(timer);
  }, [draft.text]);
  const { ruleset } = draft;
  return useQuery({
    queryKey: ["check", ruleset, text],
    queryFn: async ({ signal }) => {
      const body = { source: text, ruleset, detail: true };
      const report = await result(http.POST("/api/check", { body, signal }));
      return { text, report, problems: problemsOf(report) };
    },
    enabled,
    staleTime: Infinity,
    gcTime: 30_000,
    placeholderData: keepPreviousData,
  });
}

function problemsOf({ errors, warnings, findings }: Schema["CheckView"]): Problem[] {
  const mistakes = (kind: Problem["kind"], found?: Schema["DiagnosticView"][] | null) =>
    (found ?? []).flatMap(({ message, line, column, fix, also_on_lines, source_line }) => {
      const [, typed, meant] = /"(\w+)" \(did you mean "(\w+)"\?\)/.exec(message) ?? [];
      // Through an EQU, the misspelt word may be on another line.
      const here = typed && source_line.startsWith(typed, column - 1);
      return [
        { kind, message, fix, line, column, meant: here ? meant : undefined },
        ...(also_on_lines ?? []).map((line) => ({ kind, message, fix, line })),
      ];
    });
  return [
    ...mistakes("error", errors),
    ...mistakes("warning", warnings),
    ...(findings ?? []).map(({ message, line }) => ({ kind: "flaw" as const, message, line })),
  ];
}
