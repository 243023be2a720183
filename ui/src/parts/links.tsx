import { Link, useLocation } from "wouter";

/** Names are players' text: `bdi` keeps a right-to-left one from reordering its line. */
export function WarriorLink({ id, name }: { id: number; name: string }) {
  return (
    <Link href={`/warriors/${id}`} className="name" title={name}>
      <bdi>{name}</bdi>
    </Link>
  );
}

export function PlayerLink({ name }: { name: string }) {
  return (
    <Link href={`/players/${name}`} className="name dim">
      {name}
    </Link>
  );
}

export function HillLink({ name }: { name: string }) {
  return <Link href={`/hills/${name}`}>{name}</Link>;
}

export function SignInLink() {
  const [path] = useLocation();
  return (
    <Link
      href={`/sign-in?${new URLSearchParams({ next: path + location.search })}`}
      className="button"
    >
      Sign in
    </Link>
  );
}
