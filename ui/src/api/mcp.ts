/** What an MCP client needs to reach the arena, as `corewars invite` prints it. */
export function mcpConfiguration(url: string, headers: Record<string, string>) {
  return JSON.stringify({ mcpServers: { corewars: { type: "http", url, headers } } }, null, 2);
}
