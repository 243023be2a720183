import type { RoundSource } from "./film";

interface Props {
  source: RoundSource;
  /** Each seat's text, where known. */
  sources?: readonly (string | null | undefined)[];
}

export function Battle({ source }: Props) {
  return <div data-round={JSON.stringify(source).length} />;
}
