import { Page } from "../../parts/layout";

export default function Workbench() {
  return <Page title="Workbench">{null}</Page>;
}
