export function Versus({ names: [first, second] }: { names: string[] }) {
  return (
    <span className="versus">
      <bdi>{first}</bdi> <small>vs</small> <bdi>{second}</bdi>
    </span>
  );
}
