import { useMemo, useState } from "react";
import { http, result, type Schema } from "../../api/client";
import { counted } from "../../parts/format";
import { useParam } from "../../parts/useParam";
import { splitLines } from "../../redcode/tokens";
import { signed } from "./charts";
import type { Draft } from "./drafts";
import { byLine, type Mark } from "./marks";
import { useRun, type Run } from "./runs";

export const TOOLS = ["benchmark", "compare", "explain"] as const;
export type Tool = (typeof TOOLS)[number];
export type Tools = ReturnType<typeof useTools>;
/** The client types a pair as a list. */
type Fetched<T> = { [K in keyof T]: K extends "interval" ? Loose<T[K]> : T[K] };
type Loose<T> = T extends number[] ? number[] : T;
export type Benchmark = Fetched<Schema["BenchmarkView"]>;
export type Comparison = Fetched<Schema["ComparisonView"]> & { oldText: string; oldName: string };

/** The three measurements of a draft, against a hill or (with none) the house. A `broken`
 * draft has errors, and cannot be measured. */
export function useTools(draft: Draft, hill: string, broken: boolean) {
  const [asked, show] = useParam("tool", "benchmark");
  const shown = TOOLS.find((tool) => tool === asked) ?? "benchmark";
  /** A stored warrior's id; or empty, for the last run. */
  const [baseline, setBaseline] = useState("");
  const benchmark = useRun<Benchmark>("benchmark", draft, hill);
  const compare = useRun<Comparison>("compare", draft, hill);
  const explain = useRun<Schema["ExplanationView"]>("explain", draft, hill);

  const lastRun = draft.tried.find((text) => text !== draft.text);
  const field = { ruleset: draft.ruleset, hill: hill || null };
  const body = { ...field, source: draft.text, detail: true };
  const comparable = !!baseline || lastRun !== undefined;
  const ready = { benchmark: !broken, compare: !broken && comparable, explain: !broken };

  async function comparison(signal: AbortSignal): Promise<Comparison> {
    const params = { path: { warrior_id: Number(baseline) } };
    const stored = baseline && (await result(http.GET("/api/warriors/{warrior_id}", { params })));
    const oldText = (stored ? stored.source : lastRun) ?? "";
    const body = { ...field, old_source: oldText, new_source: draft.text };
    const report = await result(http.POST("/api/compare", { body, signal }));
    return { ...report, oldText, oldName: stored ? `warrior #${stored.id}` : "the last run" };
  }

  function run(tool: Tool) {
    show(tool);
    if (!ready[tool]) return;
    if (tool === "compare") void compare.start(comparison);
    else if (tool === "explain")
      void explain.start((signal) => result(http.POST("/api/explain", { body, signal })));
    else void benchmark.start((signal) => result(http.POST("/api/benchmark", { body, signal })));
  }

  const marked = useMemo(() => {
    if (shown === "compare") return marksOf(compare.data, changeMarks);
    if (shown === "explain") return marksOf(explain.data, explanationMarks);
    return marksOf(benchmark.data, benchmarkMarks);
  }, [shown, benchmark.data, compare.data, explain.data]);

  return {
    shown,
    show,
    run,
    ready,
    broken,
    marked,
    baseline,
    setBaseline,
    benchmark,
    compare,
    explain,
  };
}

function marksOf<T>(run: Run<T> | undefined, marks: (run: Run<T>) => Mark[]) {
  return run && { text: run.text, marks: marks(run) };
}

function benchmarkMarks({ report }: Run<Benchmark>): Mark[] {
  return byLine(report.opponents ?? [], (one) => one.main_loss_line).map(([line, opponents]) => ({
    line,
    kind: "loss",
    text: `weak against ${opponents.length > 1 ? counted(opponents.length, "opponent") : opponents[0]!.name}`,
    title: opponents.map((one) => `${one.name}: ${one.main_loss}`).join("\n"),
  }));
}

function explanationMarks({ report }: Run<Schema["ExplanationView"]>): Mark[] {
  const marks = (kind: "loss" | "tie", verb: string, all?: Schema["GroupView"][] | null) =>
    byLine(all ?? [], (group) => group.line).map(([line, groups]) => ({
      line,
      kind,
      text: `${groups.reduce((sum, group) => sum + group.rounds, 0)} ${verb}`,
      title: groups.map((group) => `${group.rounds}: ${group.message}`).join("\n"),
    }));
  return [...marks("loss", "lost", report.loss_groups), ...marks("tie", "tied", report.tie_groups)];
}

/** The difference is that of all the changed lines together. */
function changeMarks({ text, report }: Run<Comparison>): Mark[] {
  const code = (line: string) => line.split(";")[0]!.replace(/\s/g, "").toLowerCase();
  const old = new Set(["", ...splitLines(report.oldText).map(code)]);
  const title = `All changes together: ${report.verdict}, ${signed(report.difference)}`;
  return splitLines(text).flatMap((line, index) =>
    old.has(code(line)) ? [] : { line: index + 1, kind: "change", text: "changed", title },
  );
}
