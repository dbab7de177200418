import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["server/web/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["server/web/**"], languageOptions: { globals: globals.node } },
];
