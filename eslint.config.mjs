import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "data/", "src/main/console/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
];
