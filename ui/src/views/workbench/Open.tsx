import { useState } from "react";
import { useLocation } from "wouter";
import { api, useMe, type Schema } from "../../api/client";
import { moment } from "../../parts/format";
import { OpenFile } from "../../parts/OpenFile";
import { declaredRuleset, discardDraft, nameOf, openDraft, useDrafts, type Draft } from "./drafts";
import { download, MAX_SOURCE_KB, readSource } from "./files";

const LISTED_WARRIORS = 100;

export function useMyWarriors() {
  const enabled = !!useMe().data?.name;
  const params = { query: { limit: LISTED_WARRIORS } };
  return api.useQuery("get", "/api/warriors", { params }, { enabled }).data?.warriors ?? [];
}

interface Props {
  draft: Draft;
  rules: Schema["RulesView"] | undefined;
  rulesets: string[];
}

/** Whatever is opened becomes a draft of its own, so nothing is written over. */
export function Open({ draft, rules, rulesets }: Props) {
  const [, navigate] = useLocation();
  const others = useDrafts().filter(({ id }) => id !== draft.id);
  const mine = useMyWarriors();
  const [complaint, complain] = useState("");
  const open = (text: string, ruleset = draft.ruleset) =>
    navigate(`/workbench?draft=${openDraft(text, ruleset)}`);

  async function openFile(file: File) {
    if (file.size > MAX_SOURCE_KB * 1024)
      return complain(`${file.name} is larger than the ${MAX_SOURCE_KB} KB that a source may be.`);
    const text = await readSource(file);
    const declared = declaredRuleset(text);
    complain("");
    open(
      text,
      rulesets.find((name) => name === declared),
    );
  }

  function choose(value: string) {
    const [kind, id] = value.split(" ");
    if (kind === "example") open(rules!.examples[Number(id)]!);
    else if (kind === "blank") open(";name Unnamed\n");
    else navigate(`/workbench?${kind}=${id}`);
  }

  function discard() {
    if (!confirm(`Discard the draft “${nameOf(draft.text)}”?`)) return;
    navigate("/workbench", { replace: true });
    discardDraft(draft.id);
  }

  return (
    <>
      <select
        className="wb-open"
        aria-label="Open"
        value=""
        onChange={({ target }) => choose(target.value)}
        onKeyDown={(event) => {
          // On a closed list, an arrow or a letter would open an entry unseen.
          if (!/^(Arrow.*|\w)$/.test(event.key) || event.ctrlKey || event.metaKey) return;
          event.preventDefault();
          event.currentTarget.showPicker();
        }}
      >
        <option value="">Open…</option>
        <optgroup label="New">
          <option value="blank">An empty draft</option>
          {rules?.examples.map((text, index) => (
            <option key={index} value={`example ${index}`}>
              Example: {nameOf(text)}
            </option>
          ))}
        </optgroup>
        {others.length > 0 && (
          <optgroup label="Drafts in this browser">
            {others.map(({ id, text, touched }) => (
              <option key={id} value={`draft ${id}`}>
                {nameOf(text)} ({moment(new Date(touched).toISOString())})
              </option>
            ))}
          </optgroup>
        )}
        {mine.length > 0 && (
          <optgroup label="Your warriors">
            {mine.map(({ id, name, ruleset }) => (
              <option key={id} value={`warrior ${id}`}>
                #{id} {name} ({ruleset})
              </option>
            ))}
          </optgroup>
        )}
      </select>
      <OpenFile open={openFile} complain={complain} />
      <button onClick={() => download(draft.text)}>Download</button>
      <button onClick={discard}>Discard</button>
      {complaint && (
        <p className="state failure" role="alert">
          {complaint}
        </p>
      )}
    </>
  );
}
