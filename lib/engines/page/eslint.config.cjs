// For the web page. Its files are joined into one script, so undefined names are left to tsc.
const { recommended } = require("@eslint/js").configs;

module.exports = [
    {
        ...recommended,
        languageOptions: { sourceType: "script" },
        rules: { ...recommended.rules, "no-undef": "off", eqeqeq: "error", "prefer-const": "error" },
    },
];
