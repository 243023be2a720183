import { memo, useLayoutEffect, useMemo, useRef, useState } from "react";
import "./redcode.css";
import { splitLines, tokenize } from "./tokens";

/** Only the blocks of lines around the one in view are drawn. */
const BLOCK = 150;
const LINE_EM = 1.5;

/** Read-only Redcode. `line` counts from 1. The CSS variable `--source-height` caps its height. */
export const Source = memo(function Source({ text, line }: { text: string; line?: number | null }) {
  const lines = useMemo(() => splitLines(text.trimEnd()), [text]);
  const box = useRef<HTMLDivElement>(null);
  const mark = useRef<HTMLElement>(null);
  const [block, setBlock] = useState(0);

  useLayoutEffect(() => {
    if (!box.current || !mark.current) return;
    const { offsetTop, offsetHeight } = mark.current;
    const { scrollTop, clientHeight } = box.current;
    if (offsetTop < scrollTop || offsetTop + offsetHeight > scrollTop + clientHeight)
      box.current.scrollTop = offsetTop - (clientHeight - offsetHeight) / 2;
  }, [line, lines]);

  return (
    <div
      ref={box}
      className="source"
      role="group"
      aria-label="Source"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight } }) =>
        setBlock(Math.floor((scrollTop / scrollHeight) * (lines.length / BLOCK)))
      }
    >
      <Lines lines={lines} block={block} />
      {!!line && line <= lines.length && (
        <mark ref={mark} data-line={line} style={{ top: `${(line - 1) * LINE_EM}em` }} />
      )}
    </div>
  );
});

const Lines = memo(function Lines({ lines, block }: { lines: string[]; block: number }) {
  const first = Math.max(0, (block - 1) * BLOCK);
  const digits = String(lines.length).length;
  return (
    <pre style={{ height: `${lines.length * LINE_EM}em`, paddingTop: `${first * LINE_EM}em` }}>
      {lines.slice(first, (block + 2) * BLOCK).map((line, index) => (
        <div key={first + index} data-number={String(first + index + 1).padStart(digits)}>
          <code>
            <Highlighted line={line} />
          </code>
        </div>
      ))}
    </pre>
  );
});

export const Highlighted = memo(function Highlighted({ line }: { line: string }) {
  return tokenize(line).map(({ kind, text }, index) =>
    kind ? (
      <span key={index} className={`redcode-${kind}`}>
        {text}
      </span>
    ) : (
      text
    ),
  );
});
