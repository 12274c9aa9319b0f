import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(globalIgnores(["**/dist", "**/wasm"]), js.configs.recommended, typescript.configs.strict, {
  files: ["web-tests/**"],
  languageOptions: { globals: { ...globals.node, ...globals.browser } },
});
