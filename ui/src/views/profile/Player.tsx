import { Page } from "../../parts/layout";

export default function Player() {
  return <Page title="Player">{null}</Page>;
}
