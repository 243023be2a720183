import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const ARENA = "http://127.0.0.1:8000";

export default defineConfig({
  plugins: [react()],
  // The content security policy allows no data: addresses.
  build: { assetsInlineLimit: 0 },
  server: { proxy: { "/api": { target: ARENA }, "/ws": { target: ARENA, ws: true } } },
});
