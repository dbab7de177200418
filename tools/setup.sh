# shellcheck shell=bash
# Installs what the commands of ./dev need. Sourced by ./dev.

say() { printf '== %s\n' "$*" >&2; }
fail() {
  printf 'dev: %s\n' "$*" >&2
  exit 1
}
as_root() { if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi; }

apt_get() {
  if [[ -z ${apt_is_fresh-} ]]; then as_root apt-get update -qq; fi
  apt_is_fresh=1
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o Dpkg::Use-Pty=0 "$@"
}

need_packages() {
  if [[ -n ${RANKBOUND_SKIP_SETUP-} ]]; then return; fi
  if ! command -v apt-get >/dev/null; then
    printf 'This system has no apt. Install the equivalents of these Debian 12 packages:\n\n'
    printf '%s\n' "$*" | fold -s -w 96 | sed 's/^/  /'
    printf '\nThen run this again with RANKBOUND_SKIP_SETUP=1.\n'
    exit 1
  fi >&2
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  if ((${#missing[@]} > 0)); then
    say "Installing ${missing[*]}"
    apt_get install --no-install-recommends "${missing[@]}" >/dev/null
  fi
}

# Takes the names of lists in tools/packages.
need() {
  local list packages=()
  for list in "$@"; do mapfile -t -O "${#packages[@]}" packages <"tools/packages/$list.txt"; done
  need_packages "${packages[@]}"
}

# Takes a package and a program of it. Installing the package would start a daemon on this machine.
need_unpacked() {
  if command -v "$2" >/dev/null; then return; fi
  command -v apt-get >/dev/null || fail "install $1, with the program $2"
  say "Unpacking $1 into .cache"
  apt_get check
  mkdir -p .cache/prometheus
  (cd .cache/prometheus && apt-get -qq -o APT::Sandbox::User=root download "$1" &&
    dpkg-deb -x "$1"_*.deb . && rm "$1"_*.deb)
}

need_prometheus() {
  PATH=$PATH:$PWD/.cache/prometheus/usr/bin
  need_unpacked prometheus promtool
  need_unpacked prometheus-alertmanager prometheus-alertmanager
  # Debian's build reads its two templates from this place, and has no flag for another.
  local templates=/usr/share/prometheus/alertmanager
  if [[ ! -f $templates/default.tmpl ]]; then
    as_root install -D -m 644 -t "$templates" ".cache/prometheus$templates"/*.tmpl
  fi
}

# Debian would also create and start a database on this machine, unless it is told not to.
need_postgres() {
  PATH=$PATH:$PWD/.cache/prometheus/usr/sbin
  need_packages libc-ares2 libevent-2.1-7
  need_unpacked pgbouncer pgbouncer
  if compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || command -v initdb >/dev/null; then
    return
  fi
  local setting=/etc/postgresql-common/createcluster.d/rankbound.conf
  need_packages postgresql-common
  echo 'create_main_cluster = false' | as_root install -D -m 644 /dev/stdin "$setting"
  need_packages postgresql
  as_root rm "$setting"
}

need_node_tools() {
  command -v npm >/dev/null || need_packages npm
  if ! cmp -s tools/package.json tools/node_modules/.installed; then
    say "Installing the linters of tools/package.json"
    npm install --prefix tools --no-package-lock --no-audit --no-fund --loglevel=error
    cp tools/package.json tools/node_modules/.installed
  fi
  PATH=$PWD/tools/node_modules/.bin:$PATH
}

# Takes a directory and the name of a list in tools/packages. A changed list starts afresh.
need_conda_environment() {
  local list=tools/packages/$2.txt
  if [[ -f $1/.installed && $(<"$1/.installed") == "$(<"$list")" ]]; then return; fi
  command -v micromamba >/dev/null ||
    fail "this needs micromamba, to install $list from conda-forge"
  say "Installing $list from conda-forge"
  rm -rf "$1"
  micromamba create -y -q -p "$1" --override-channels -c conda-forge -f "$list" >&2
  cp "$list" "$1/.installed"
}

# The peers and the clients that the extended tests and the benchmarks run.
need_conda() {
  if [[ -n ${RANKBOUND_CONDA-} ]]; then return; fi
  export RANKBOUND_CONDA=$PWD/.cache/conda
  need_conda_environment "$RANKBOUND_CONDA" conda
}

# Runs a command with conda-forge's compiler, tools and libraries in place of the system's.
with_conda_libraries() {
  local prefix=$PWD/.cache/conda-build
  need_conda_environment "$prefix" conda-build
  PATH=$prefix/bin:$PATH CC=$prefix/bin/gcc CXX=$prefix/bin/g++ CMAKE_PREFIX_PATH=$prefix \
    PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig:$prefix/share/pkgconfig "$@"
}

need_packaging_tools() { need_conda_environment "$PWD/.cache/conda-package" conda-package; }
