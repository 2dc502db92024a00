# shellcheck shell=bash
# Shared by the scripts beside it. Messages go to stderr, since some scripts print a result.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOOLS=${CANDOR_TOOLS:-${XDG_CACHE_HOME:-~/.cache}/candor}
export ROOT TOOLS

say() { echo "candor: $*" >&2; }

die() {
  say "$*"
  exit 1
}

have() { command -v "$1" >/dev/null; }

on_debian() { grep -qsx 'ID=debian' /etc/os-release; }

as_root() {
  if [[ $EUID == 0 ]]; then
    "$@"
  else
    have sudo || die "run this as root, then try again: $*"
    sudo "$@"
  fi
}

# Installs those of the named Debian packages that are missing.
debian_install() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *' ok installed' ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  on_debian || die "this is not Debian: install your distribution's ${missing[*]}," \
    "then run again with CANDOR_SKIP_SETUP=1"
  say "installing from Debian: ${missing[*]}"
  as_root apt-get -qq update >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >&2
}

# conda_install FOLDER ARGUMENTS...: makes $TOOLS/FOLDER from conda-forge unless it is there.
conda_install() {
  local prefix=$TOOLS/$1
  shift
  compgen -G "$prefix/conda-meta/*.json" >/dev/null && return 0
  say "installing from conda-forge into $prefix: ${*: -1}"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
}
