import { useEffect, useState } from "react";

const padded = (value: number) => String(value).padStart(2, "0");

export function Countdown({ to }: { to: string }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const left = Math.max(0, Math.ceil((Date.parse(to) - now) / 1000));
  const hours = Math.floor(left / 3600);
  return (
    <span role="timer" className={left <= 10 ? "accent" : undefined}>
      {hours > 0 && `${hours}:`}
      {padded(Math.floor(left / 60) % 60)}:{padded(left % 60)}
    </span>
  );
}
