# shellcheck shell=bash
# Shared by the scripts beside it. Messages go to stderr, since some scripts print a result.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOOLS=${CANDOR_TOOLS:-${XDG_CACHE_HOME:-~/.cache}/candor}
export ROOT TOOLS

# Every JDK that Candor is tested on, those that CI installs, and those for aarch64 under qemu.
# shellcheck disable=SC2034
ALL_JDKS=(8 11 17 21 22 23 24 25 26 27)
# shellcheck disable=SC2034
CI_JDKS=(8 11 17 21 25 27)
# shellcheck disable=SC2034
EMULATED_JDKS=(17 27)

say() { echo "candor: $*" >&2; }

die() {
  say "$*"
  exit 1
}

# Sets the processor to build for, as src/arch and libunwind, Debian and conda name it, and its dynamic loader.
# shellcheck disable=SC2034
use_machine() {
  case $1 in
    x86_64) MACHINE=x86_64 DEBIAN_MACHINE=amd64 CONDA_MACHINE=linux-64 LOADER=ld-linux-x86-64.so.2 ;;
    aarch64) MACHINE=aarch64 DEBIAN_MACHINE=arm64 CONDA_MACHINE=linux-aarch64 LOADER=ld-linux-aarch64.so.1 ;;
    *) die "Candor runs on x86_64 and aarch64, not on $1" ;;
  esac
}
use_machine "${CANDOR_MACHINE:-$(uname -m)}"

is_cross() { [[ $MACHINE != "$(uname -m)" ]]; }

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

debian_release() { sed -n 's/^VERSION_CODENAME=//p' /etc/os-release; }

# own_apt_lists TYPE SUITE: fetches lists of type deb or deb-src into the current folder, from the mirrors
# that the machine already uses. `apt-get -c apt.conf` then needs no root and changes nothing elsewhere.
own_apt_lists() {
  # Sources may say `stable` rather than the release's name, so each is tried. One that is not Debian's
  # archive fails to update, and does no harm.
  local suite filter=('Component: main' 'Identifier: Packages')
  for suite in "$(debian_release)" stable oldstable oldoldstable; do
    apt-get indextargets --no-release-info --format \
      "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] \$(REPO_URI) $2 main" \
      "Release: $suite" "${filter[@]}"
  done | sort -u >sources.list
  [[ -s sources.list ]] || die "apt's sources name no mirror of Debian"
  mkdir -p lists/partial cache parts
  cat >apt.conf <<END
Dir::Etc::SourceList "$PWD/sources.list";
Dir::Etc::SourceParts "$PWD/parts";
Dir::State::Lists "$PWD/lists";
Dir::Cache "$PWD/cache";
Dir::State::status "/dev/null";
APT::Architecture "$DEBIAN_MACHINE";
#clear APT::Architectures;
APT::Architectures { "$DEBIAN_MACHINE"; };
Acquire::Languages "none";
#clear APT::Update;
END
  apt-get -c apt.conf -q update || true
}

# debian_unpack FOLDER SUITE PACKAGE...: makes $TOOLS/FOLDER from those packages for $MACHINE, unless it is there.
debian_unpack() {
  local folder=$TOOLS/$1 suite=$2 work package link
  shift 2
  [[ ! -d $folder ]] || return 0
  say "unpacking from Debian $suite into $folder: $*"
  mkdir -p "$(dirname "$folder")"
  work=$(mktemp -d "$folder.XXXXXX")
  if ! (cd "$work" && own_apt_lists deb "$suite" && apt-get -c apt.conf -q download "${@/%//$suite}") >"$work/log" 2>&1; then
    tail -n 20 "$work/log" >&2
    rm -r "$work"
    die "could not download them"
  fi
  for package in "$work"/*.deb; do dpkg-deb --extract "$package" "$work/tree"; done
  # A JDK's settings are links into /etc.
  find "$work/tree" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$work/tree$(readlink "$link")" "$link"
  done
  # It appears whole or not at all; another run may have got there first.
  mv -T "$work/tree" "$folder" 2>/dev/null || true
  rm -r "$work"
}

# conda_install FOLDER ARGUMENTS...: makes $TOOLS/FOLDER from conda-forge unless it is there.
conda_install() {
  local prefix=$TOOLS/$1
  shift
  compgen -G "$prefix/conda-meta/*.json" >/dev/null && return 0
  say "installing from conda-forge into $prefix: ${*: -1}"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
}
