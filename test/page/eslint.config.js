const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  {
    files: ['src/**/*.js'],
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Names must stay text: use dom.js.',
        })),
      ],
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ImportDefaultSpecifier, ImportNamespaceSpecifier, ExportDefaultDeclaration',
          message: 'embed.sh knows only named imports and exports.',
        },
      ],
    },
  },
  {
    // Tests run in node, and hand functions to the browser.
    files: ['test/**/*.js'],
    languageOptions: { sourceType: 'commonjs', globals: { ...globals.node, ...globals.browser } },
  },
];
