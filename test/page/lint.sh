#!/usr/bin/env bash
# Runs Prettier and ESLint on all JavaScript, and checks the types of the page's source. With --fix
# Prettier rewrites files.
set -euo pipefail
cd "$(dirname "$0")/../.."

NODE_PATH=$(test/page/tools.sh)
export NODE_PATH
prettier=("$NODE_PATH/.bin/prettier" --print-width 100 --single-quote --log-level warn '{src,test}/**/*.js')
if [[ ${1:-} == --fix ]]; then
  exec "${prettier[@]}" --write
fi
"${prettier[@]}" --check
"$NODE_PATH/.bin/eslint" --config test/page/eslint.config.js --max-warnings 0 src test
"$NODE_PATH/.bin/tsc" --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2022 \
  --lib es2022,dom,dom.iterable src/formats/html/page/*.js
