import { useId, type ReactNode } from "react";

interface PageProps {
  title: string;
  /** What kind of thing the page shows, above its name. */
  kind?: ReactNode;
  /** Shown in place of `title`. */
  heading?: ReactNode;
  aside?: ReactNode;
  children: ReactNode;
}

export function Page({ title, kind, heading, aside, children }: PageProps) {
  return (
    <>
      <title>{`${title} · corewars`}</title>
      <header className="page-head">
        <div>
          {kind && <p className="label">{kind}</p>}
          <h1>{heading ?? title}</h1>
        </div>
        {aside && <div className="row">{aside}</div>}
      </header>
      {children}
    </>
  );
}

interface PanelProps {
  title: ReactNode;
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Panel({ title, aside, className = "", children }: PanelProps) {
  const id = useId();
  return (
    <section className={`panel ${className}`} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {aside && <div className="row">{aside}</div>}
      </header>
      <div className="panel-body">{children}</div>
    </section>
  );
}

export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value != null && (
            <div key={name}>
              <dt className="label">{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
