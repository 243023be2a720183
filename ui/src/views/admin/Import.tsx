import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { http, refusalOf, result, type Schema } from "../../api/client";
import { counted } from "../../parts/format";
import { Panel } from "../../parts/layout";
import { Field, Form } from "../account/Form";

// Enough to be over the limit on a source in any encoding, so that the server still refuses it.
const ENOUGH_BYTES = 2 * 256 * 1024 + 4;

export function Import({ hill }: { hill: string }) {
  const [outcomes, setOutcomes] = useState<Schema["ImportedFile"][]>([]);
  const send = useMutation({
    async mutationFn(files: File[]) {
      setOutcomes([]);
      for (const file of files) {
        const outcome = await importFile(hill, file);
        setOutcomes((earlier) => [...earlier, ...outcome]);
      }
    },
  });
  const entered = outcomes.filter(({ created }) => created).length;
  return (
    <Panel title="Import">
      <Form
        action="Import"
        call={send}
        onSubmit={({ files, clear }) => send.mutate(files("files"), { onSuccess: clear })}
      >
        <Field label="Redcode files" name="files" type="file" multiple required />
      </Form>
      <p className="dim" role="status">
        {send.variables ? (
          <>
            {entered} of {counted(send.variables.length, "file")} entered.{" "}
            <Link href="/admin/queue">See the queue</Link>
          </>
        ) : (
          "Each file challenges the hill, and may push a resident off."
        )}
      </p>
      {outcomes.map(
        ({ name, created, error }, index) =>
          !created && (
            <p key={index} className="left-out">
              <bdi className="accent">{name}</bdi>: {error?.message ?? "imported before"}
            </p>
          ),
      )}
    </Panel>
  );
}

/** One request a file: none is then too large because of another. */
async function importFile(hill: string, file: File): Promise<Schema["ImportedFile"][]> {
  const { name } = file;
  const source = decode(new Uint8Array(await file.slice(0, ENOUGH_BYTES).arrayBuffer()));
  const request = { params: { path: { hill } }, body: { files: [{ name, source }] } };
  try {
    return (await result(http.POST("/api/hills/{hill}/imports", request))).files;
  } catch (failure) {
    const error = refusalOf(failure);
    if (!error) throw failure;
    return [{ name, error }];
  }
}

/** As the library reads a file: UTF-8, unless a byte order mark says otherwise. */
function decode(bytes: Uint8Array) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  return new TextDecoder(marked).decode(bytes);
}
