import { Page } from "../../parts/layout";

export default function SignIn() {
  return <Page title="SignIn">{null}</Page>;
}
