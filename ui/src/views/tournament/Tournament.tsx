import { Page } from "../../parts/layout";

export default function Tournament() {
  return <Page title="Tournament">{null}</Page>;
}
