#!/usr/bin/env bash
# Prints the C++ that defines page_text.h. Usage: embed.sh FILE...
#
# The scripts become one module, in the order given, without their imports and the word `export`.
# So top-level names must differ across files.
set -euo pipefail

styles=()
scripts=()
for file; do
  case $file in
    *.html) page=$file ;;
    *.css) styles+=("$file") ;;
    *.js) scripts+=("$file") ;;
  esac
done

script=$(sed -e '/^import .*;$/d' -e '/^import /,/;$/d' -e 's/^export //' "${scripts[@]}")
# The page's policy lets only the script with this digest run.
digest=$(printf '%s' "$script" | sha256sum | sed -e 's/ .*//' -e 's/../\\x&/g')
digest=$(printf '%b' "$digest" | base64)

echo '#include "src/formats/html/page_text.h"'
echo 'using namespace std::string_view_literals;'
printf 'constexpr std::string_view candor::kPageBeforeProfile = R"page('
while IFS= read -r line; do
  case $line in
    *'<link rel="stylesheet"'*) printf '<style>\n%s\n</style>\n' "$(cat "${styles[@]}")" ;;
    *'<script type="module"'*) printf '<script type="module">%s</script>\n' "$script" ;;
    *'<!-- profile -->'*) printf ')page"sv;\nconstexpr std::string_view candor::kPageAfterProfile = R"page(' ;;
    *) printf '%s\n' "${line/SCRIPT_DIGEST/$digest}" ;;
  esac
done <"$page"
echo ')page"sv;'
