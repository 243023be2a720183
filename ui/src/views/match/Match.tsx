import { Page } from "../../parts/layout";

export default function Match() {
  return <Page title="Match">{null}</Page>;
}
