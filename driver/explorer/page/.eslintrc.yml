root: true
env: {browser: true, es2020: true}
extends: eslint:recommended
rules:
  # The files become one script, and tsc checks the names that they share.
  no-undef: off
  no-unused-vars: [error, {vars: local}]
  eqeqeq: error
  max-len: [error, 100]
  no-eval: error
  no-var: error
  prefer-const: [error, {destructuring: all}]
  semi: error
  # The page shows users' source, which must never be read as markup.
  no-restricted-properties:
    - error
    - property: innerHTML
    - property: outerHTML
    - property: insertAdjacentHTML
