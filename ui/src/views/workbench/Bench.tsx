import { useRef, useState } from "react";
import { api, useMe, type Schema } from "../../api/client";
import { counted } from "../../parts/format";
import { Page, Panel } from "../../parts/layout";
import { Empty, Failure, Loaded, Loading } from "../../parts/states";
import { useParam } from "../../parts/useParam";
import { SignInLink } from "../../parts/links";
import { useCheck } from "./check";
import { nameOf, setRuleset, setText, type Draft } from "./drafts";
import { Editor, type EditorHandle } from "./Editor";
import { Enter } from "./Enter";
import { download } from "./files";
import { Measure } from "./Measure";
import { Open } from "./Open";
import { Problems } from "./Problems";
import { Shortcuts } from "./Shortcuts";
import { useTools } from "./tools";
import { RoundPicker, Watch, type Watched } from "./Watch";

export function useRules(ruleset: string) {
  return api.useQuery("get", "/api/rulesets/{ruleset}", { params: { path: { ruleset } } });
}

/** One draft, and all that can be done with it. */
export function Bench({ draft }: { draft: Draft }) {
  const me = useMe();
  const signedIn = !!me.data?.name;
  const rules = useRules(draft.ruleset);
  const listed = api.useQuery("get", "/api/rulesets").data?.rulesets;
  const rulesets = listed?.map(({ name }) => name) ?? [draft.ruleset];
  const allHills = api.useQuery("get", "/api/hills");
  const hills = allHills.data?.hills.filter(({ ruleset }) => ruleset === draft.ruleset) ?? [];
  const duelHills = hills.filter(({ melee }) => !melee).map(({ name }) => name);
  const [asked, setAgainst] = useParam("hill");
  // Until the hills are known, the address is believed.
  const against = !allHills.data || duelHills.includes(asked) ? asked : "";

  const check = useCheck(draft, signedIn);
  const checked = signedIn ? check.data : undefined;
  const checking = check.isFetching || checked?.text !== draft.text;
  const tools = useTools(draft, against, checked?.text === draft.text && !checked.report.ok);
  const editor = useRef<EditorHandle>(null);
  const [watched, watch] = useState<Watched>();
  const name = nameOf(draft.text);

  return (
    <Page
      title={`${name} · Workbench`}
      kind="Workbench"
      heading={<bdi className="wb-title">{name}</bdi>}
      aside={<Open draft={draft} rules={rules.data} rulesets={rulesets} />}
    >
      {watched && signedIn && <Watch watched={watched} draft={draft} onWatch={watch} />}
      <div className="wb">
        <div className="stack">
          <Panel
            title="Source"
            aside={
              <label className="row">
                <span className="label">Ruleset</span>
                <select
                  value={draft.ruleset}
                  onChange={({ target }) => setRuleset(draft.id, target.value)}
                >
                  {rulesets.map((name) => (
                    <option key={name}>{name}</option>
                  ))}
                </select>
              </label>
            }
          >
            {draft.unsaved && (
              <p className="state failure" role="alert">
                This browser has no room to keep the draft. Download it, or discard others.
              </p>
            )}
            <Editor
              ref={editor}
              text={draft.text}
              onChange={(text) => setText(draft.id, text)}
              rules={rules.data}
              checked={checked}
              marked={tools.marked}
            />
            <Shortcuts
              onRun={(tool) => signedIn && tools.run(tool)}
              onSave={() => download(draft.text)}
            />
          </Panel>
          {signedIn && (
            <Panel
              title="Check"
              aside={
                <span role="status">
                  {checked && (checking ? "Checking" : summary(checked.report))}
                </span>
              }
            >
              <Loaded query={check}>
                {({ report, problems }) => (
                  <Problems
                    report={report}
                    problems={problems}
                    stale={checking}
                    goTo={(place) => editor.current!.goTo(place)}
                    correct={(problem) => editor.current!.correct(problem)}
                  />
                )}
              </Loaded>
            </Panel>
          )}
        </div>
        <div className="stack">
          {signedIn ? (
            <>
              <Panel
                title="Measure"
                aside={
                  <label className="row">
                    <span className="label">Against</span>
                    <select value={against} onChange={({ target }) => setAgainst(target.value)}>
                      <option value="">the house</option>
                      {duelHills.map((name) => (
                        <option key={name} value={name}>
                          the hill {name}
                        </option>
                      ))}
                    </select>
                  </label>
                }
              >
                <Measure
                  tools={tools}
                  onWatch={watch}
                  onLine={(line) => editor.current!.goTo({ line })}
                />
              </Panel>
              <Panel title="Watch">
                <RoundPicker draft={draft} hill={against || duelHills[0]} onWatch={watch} />
              </Panel>
              <Panel title="Submit">
                <Loaded query={allHills}>
                  {() => <Enter draft={draft} hills={hills} against={against} />}
                </Loaded>
              </Panel>
            </>
          ) : (
            <Panel title="Run">
              {me.data ? (
                <Empty>
                  Checking and running need a sign-in. Your draft is kept.
                  <SignInLink />
                </Empty>
              ) : me.error ? (
                <Failure error={me.error} retry={me.refetch} />
              ) : (
                <Loading />
              )}
            </Panel>
          )}
          <details className="panel wb-primer" open={!signedIn}>
            <summary className="label">The rules of {draft.ruleset}</summary>
            <div className="panel-body">
              <Loaded query={rules}>{({ primer }) => <Primer text={primer} />}</Loaded>
            </div>
          </details>
        </div>
      </div>
    </Page>
  );
}

function summary({ ok, errors }: Schema["CheckView"]) {
  return ok ? "Assembles" : <b className="accent">{counted(errors!.length, "error")}</b>;
}

function Primer({ text }: { text: string }) {
  return text
    .trim()
    .split("\n")
    .map((paragraph, index) => (
      <p key={index}>
        {paragraph
          .split("`")
          .map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part))}
      </p>
    ));
}
