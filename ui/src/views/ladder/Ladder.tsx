import { Page } from "../../parts/layout";

export default function Ladder() {
  return <Page title="Ladder">{null}</Page>;
}
