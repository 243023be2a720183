import { Page } from "../../parts/layout";

export default function Tournaments() {
  return <Page title="Tournaments">{null}</Page>;
}
