import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

// The folders of src/, lowest first. None imports from one that follows it.
const LAYERS = ["api", "parts", "redcode", "battle", "views", "shell"];

const oneWay = LAYERS.slice(0, -1).map((layer, index) => {
  const regex = `^(\\.\\./)+(${LAYERS.slice(index + 1).join("|")})/`;
  const message = `Imports run one way: ${LAYERS.join(" < ")}.`;
  return {
    files: [`src/${layer}/**/*.{ts,tsx}`],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] },
  };
});

export default defineConfig(
  { ignores: ["dist", "src/api/schema.d.ts"] },
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [ts.configs.recommendedTypeChecked, hooks.configs.flat.recommended],
    languageOptions: { parserOptions: { projectService: true } },
  },
  oneWay,
  // The example bot, which `lint:examples` checks from its own folder.
  {
    files: ["bots/*.mjs"],
    languageOptions: {
      globals: { console: false, process: false, setTimeout: false, URL: false, WebSocket: false },
    },
  },
);
