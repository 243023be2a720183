interface Props {
  matchId: number;
  onEnded?: () => void;
}

export function Showcase({ matchId }: Props) {
  return <div data-match={matchId} />;
}
