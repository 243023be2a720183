import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "src/api/schema.d.ts"] },
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [ts.configs.recommendedTypeChecked, hooks.configs.flat.recommended],
    languageOptions: { parserOptions: { projectService: true } },
  },
  // The example bot, which `lint:examples` checks from its own folder.
  {
    files: ["bots/*.mjs"],
    languageOptions: {
      globals: { console: false, process: false, setTimeout: false, URL: false, WebSocket: false },
    },
  },
);
