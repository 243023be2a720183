import { save } from "../../parts/save";
import { nameOf } from "./drafts";

export const MAX_SOURCE_KB = 256;

/** Editors on Windows save UTF-16, and old warriors are often Latin-1. */
export async function readSource(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  try {
    return new TextDecoder(marked, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("latin1").decode(bytes);
  }
}

export function download(text: string) {
  save(`${nameOf(text).replace(/[^\p{L}\p{N}]+/gu, "-")}.red`, new Blob([text]));
}
