#!/usr/bin/env bash
# Runs ESLint on all JavaScript, and checks the types of the page's source.
set -euo pipefail
cd "$(dirname "$0")/../.."

NODE_PATH=$(test/page/tools.sh)
export NODE_PATH
"$NODE_PATH/.bin/eslint" --config test/page/eslint.config.js --max-warnings 0 src test
"$NODE_PATH/.bin/tsc" --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2022 \
  --lib es2022,dom,dom.iterable src/formats/html/page/*.js
