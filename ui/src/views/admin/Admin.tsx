import { Page } from "../../parts/layout";

export default function Admin() {
  return <Page title="Admin">{null}</Page>;
}
