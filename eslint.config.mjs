import js from '@eslint/js';
import globals from 'globals';

export default [
  {ignores: ['build/', '**/node_modules/']},
  js.configs.recommended,
  {
    rules: {
      'curly': 'error',
      'eqeqeq': 'error',
      'max-len': ['error', 120],
      'max-lines-per-function': ['error', 70],
      'no-nested-ternary': 'error',
      'no-restricted-properties': ['error', {property: 'innerHTML'}, {property: 'insertAdjacentHTML'}],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    // These are joined into one script, and tsc checks the names that they share.
    files: ['src/**/*.js'],
    languageOptions: {sourceType: 'script'},
    rules: {'no-undef': 'off', 'no-unused-vars': ['error', {vars: 'local'}]},
  },
  {files: ['**/*.mjs'], languageOptions: {globals: {...globals.node, ...globals.browser}}},
];
