import { Page } from "../../parts/layout";

export default function Warrior() {
  return <Page title="Warrior">{null}</Page>;
}
