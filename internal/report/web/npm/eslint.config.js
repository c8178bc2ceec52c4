import js from "@eslint/js";
import typescript from "typescript-eslint";

const parsesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment", "srcdoc"];
const message = "Users' text must stay text.";

export default [
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    rules: {
      "eqeqeq": "error",
      "no-eval": "error",
      "@typescript-eslint/no-shadow": "error",
      "no-restricted-properties": ["error", ...parsesMarkup.map((property) => ({ property, message }))],
      "no-restricted-syntax": ["error", { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message }],
    },
  },
];
