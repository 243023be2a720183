import { Page } from "../../parts/layout";
import { Loaded } from "../../parts/states";
import { HillCards, useHills } from "./HillCards";

export default function Hills() {
  return (
    <Page title="Hills" kind="King of the hill">
      <p className="dim">
        A challenger fights every resident. When the hill is full, whoever comes last falls off.
      </p>
      <Loaded query={useHills(5)}>{({ hills }) => <HillCards hills={hills} />}</Loaded>
    </Page>
  );
}
