# shellcheck shell=bash
# Installs the servers' programs into a cache. That needs no root, and starts no system service.

# Root's is not in its home, where a server that runs as nobody could not read it.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/sqlparity-test
[[ $EUID != 0 ]] || cache=/var/cache/sqlparity-test

# from_debian PACKAGE... unpacks the packages, and those that they need and the system lacks, under $prefix.
from_debian() {
  command -v apt-get >/dev/null || return 1
  prefix=$cache/debian-$1
  if [[ ! -f $prefix/.whole ]]; then
    local apt=$prefix.apt file
    local options=(-qq -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o "Dir::Cache::Archives=$apt/archives" -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)")
    echo "installing $* from Debian into $prefix"
    mkdir -p "$prefix" "$apt"/{lists,archives}/partial &&
      apt-get "${options[@]}" update &&
      apt-get "${options[@]}" install -y --download-only --reinstall --no-install-recommends "$@" || return 1
    for file in "$apt"/archives/*.deb; do dpkg -x "$file" "$prefix" || return 1; done
    rm -rf "$apt" && touch "$prefix/.whole"
  fi
  local libraries=("$prefix"/{usr/,}lib/"$(uname -m)"-linux-gnu)
  export LD_LIBRARY_PATH=${libraries[0]}:${libraries[1]}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# from_conda PACKAGE[=VERSION]... installs from conda-forge under $prefix.
from_conda() {
  prefix=$cache/conda-${1//=/-}
  [[ ! -f $prefix/.whole ]] || return 0
  local installer
  if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "$1 comes from conda-forge, which needs micromamba, mamba or conda on the PATH"
    return 1
  fi
  echo "installing $* from conda-forge into $prefix"
  rm -rf "$prefix"
  "$installer" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >/dev/null && touch "$prefix/.whole"
}

# with_uv puts uv, which installs Python packages, on PATH.
with_uv() {
  command -v uv >/dev/null && return
  [[ -x $cache/uv/bin/uv ]] || python3 -m pip install --quiet --root-user-action ignore --target "$cache/uv" uv
  export PATH=$cache/uv/bin:$PATH
}

# from_npm PACKAGE@VERSION installs under $prefix, and runs none of the packages' scripts.
from_npm() {
  prefix=$cache/npm-${1//@/-}
  command -v npm >/dev/null || { echo "$1 comes from npm, which is not on the PATH" && return 1; }
  [[ ! -f $prefix/.whole ]] || return 0
  echo "installing $1 from npm into $prefix"
  mkdir -p "$prefix" && npm install --prefix "$prefix" --ignore-scripts --omit=optional --no-audit --no-fund --loglevel=error "$1" >/dev/null && touch "$prefix/.whole"
}
