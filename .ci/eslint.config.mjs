import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { ignores: ["problems/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/browser/**"], languageOptions: { globals: globals.node } },
  { files: ["problems/**/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
