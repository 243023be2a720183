import { Page } from "../../parts/layout";

export default function Home() {
  return <Page title="Home">{null}</Page>;
}
