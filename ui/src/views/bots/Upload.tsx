import { useState } from "react";
import { Link } from "wouter";
import { api, refresh, refusalOf } from "../../api/client";
import { Panel } from "../../parts/layout";
import { Failure, Loading } from "../../parts/states";
import { OpenFile } from "../../parts/OpenFile";
import { SAMPLE_BOT } from "../duel/HowToPlay";
import { MAX_SOURCE_KB, readSource } from "../workbench/files";
import css from "./bots.module.css";

export function Upload() {
  const [source, setSource] = useState("");
  const [complaint, complain] = useState("");
  const upload = api.useMutation("post", "/api/bots", {
    onSuccess: () => void refresh("/api/bots"),
  });

  async function open(file: File) {
    if (file.size > MAX_SOURCE_KB * 1024)
      return complain(`${file.name} is larger than the ${MAX_SOURCE_KB} KB that a bot may be.`);
    setSource(await readSource(file));
    complain("");
    if (!upload.isPending) upload.reset();
  }

  return (
    <Panel title="Upload">
      <p>
        The file that runs under <kbd>corewars duel</kbd>. It first plays a short game in the
        sandbox. Changed code under the same name is a new version, and retires the old one.
      </p>
      <textarea
        className={css.editor}
        aria-label="Python source"
        placeholder={SAMPLE_BOT}
        rows={14}
        wrap="off"
        autoCapitalize="none"
        spellCheck={false}
        value={source}
        onChange={({ target }) => setSource(target.value)}
      />
      <div className="row">
        <button
          className="primary"
          disabled={!source.trim() || upload.isPending}
          onClick={() => {
            complain("");
            upload.mutate({ body: { source } });
          }}
        >
          Upload
        </button>
        <OpenFile open={open} complain={complain} />
      </div>
      {complaint && (
        <p className="state failure" role="alert">
          {complaint}
        </p>
      )}
      {upload.isPending && (
        <Loading>Playing a short game. An arena's first upload also builds the sandbox</Loading>
      )}
      <Refused error={upload.error} />
      {upload.data && (
        <p role="status">
          <Link href={`/bots/${upload.data.id}`} className="name">
            <bdi>{upload.data.name}</bdi>
          </Link>{" "}
          v{upload.data.version} {upload.data.created ? "is" : "was uploaded before, and is"}{" "}
          {upload.data.status}.
        </p>
      )}
    </Panel>
  );
}

function Refused({ error }: { error: unknown }) {
  const refusal = refusalOf(error);
  if (refusal?.code !== "bot_failed") return <Failure error={error} />;
  const { output } = refusal.details;
  return (
    <>
      <pre className={`${css.text} ${css.traceback} failure`} role="alert">
        {refusal.message}
      </pre>
      {typeof output === "string" && output && (
        <details>
          <summary>What it printed</summary>
          <pre className={css.text} tabIndex={0}>
            {output}
          </pre>
        </details>
      )}
    </>
  );
}
