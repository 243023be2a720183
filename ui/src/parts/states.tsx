import type { ReactNode } from "react";
import { Link } from "wouter";
import { refusalOf } from "../api/client";

interface Query<T> {
  data: T | undefined;
  error: unknown;
  refetch: () => unknown;
}

/** Shows a query's data, or that it is loading or has failed. Old data outlasts an outage. */
export function Loaded<T>({
  query,
  children,
}: {
  query: Query<T>;
  children: (data: T) => ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />;
}

export function Loading({ children = "Loading" }: { children?: ReactNode }) {
  return (
    <p className="state loading" role="status">
      {children}
    </p>
  );
}

export function Empty({ children }: { children: ReactNode }) {
  return <p className="state">{children}</p>;
}

export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }) {
  if (!error) return null;
  return (
    <p className="state failure" role="alert">
      <span>{refusalOf(error)?.message ?? "The arena cannot be reached."}</span>
      {/not_found|unknown_|invalid_arguments/.test(refusalOf(error)?.code ?? "") && retry ? (
        <Link href="/">Back to the arena</Link>
      ) : (
        retry && <button onClick={() => retry()}>Try again</button>
      )}
    </p>
  );
}
