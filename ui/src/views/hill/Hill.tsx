import { Page } from "../../parts/layout";

export default function Hill() {
  return <Page title="Hill">{null}</Page>;
}
