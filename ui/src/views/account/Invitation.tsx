import { useRef, useState, type ReactNode } from "react";
import type { Schema } from "../../api/client";
import { mcpConfiguration } from "../../api/mcp";

interface Props {
  invitation: Schema["Invitation"];
  /** The button that puts it away. */
  children: ReactNode;
}

export function Invitation({ invitation: { name, token, mcp_url }, children }: Props) {
  return (
    <div className="invitation stack">
      <p role="status">
        The token for <b>{name}</b> is shown <b className="accent">only now</b>.
      </p>
      <Copyable what="token" text={token} />
      <Copyable
        what="MCP configuration"
        text={mcpConfiguration(mcp_url, { Authorization: `Bearer ${token}` })}
      />
      <div>{children}</div>
    </div>
  );
}

function Copyable({ what, text }: { what: string; text: string }) {
  const shown = useRef<HTMLPreElement>(null);
  const [note, setNote] = useState("");
  // navigator.clipboard does not exist on plain http, as on an arena in a local network.
  function copy() {
    getSelection()?.selectAllChildren(shown.current!);
    setNote(document.execCommand("copy") ? "Copied" : "Selected: copy it by hand");
  }
  return (
    <div className="field">
      <div className="row">
        <h3>{what}</h3>
        <span role="status">{note}</span>
        <button onClick={copy} aria-label={`Copy the ${what}`}>
          Copy
        </button>
      </div>
      <pre ref={shown}>{text}</pre>
    </div>
  );
}
