import js from "@eslint/js";

export default [
    js.configs.recommended,
    {
        rules: {
            "no-undef": "off", // tsc checks names, and knows the browser's
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
            eqeqeq: "error",
            "no-eval": "error",
            "no-implied-eval": "error",
            // What a history holds must stay text.
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
            ],
            // A sandboxed frame has none of these.
            "no-restricted-globals": ["error", "localStorage", "sessionStorage", "history", "location"],
        },
    },
];
