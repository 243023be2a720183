import { Page } from "../../parts/layout";

export default function Hills() {
  return <Page title="Hills">{null}</Page>;
}
