import { useEffect, useState, type ComponentType } from "react";
import { Loading } from "./states";

/** A component whose script is fetched on first use. React's `lazy` would hold it back until its
 * fallback had shown for 300 ms. */
export function deferred<P extends object>(load: () => Promise<{ default: ComponentType<P> }>) {
  let loaded: { default: ComponentType<P> } | undefined;
  return function Deferred(props: P) {
    const [script, setScript] = useState(loaded);
    useEffect(() => {
      load().then(
        (arrived) => setScript((loaded = arrived)),
        // Thrown while rendering, where an error boundary can catch it.
        (error: unknown) =>
          setScript(() => {
            throw error;
          }),
      );
    }, []);
    return script ? <script.default {...props} /> : <Loading />;
  };
}
