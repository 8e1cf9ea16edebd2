#!/bin/sh
# Installs what Gradus needs to build, draw and test, with apt or Homebrew. `make deps` runs it.
# Any arguments are further apt packages.
set -eu

DEBIAN="build-essential pkg-config check libglib2.0-dev libpango1.0-dev libpng-dev
  libjansson-dev libcsv-dev libxxhash-dev libopencc-dev libprotobuf-c-dev protobuf-c-compiler
  protobuf-compiler fonts-noto-cjk fonts-dejavu-core graphviz curl unzip ca-certificates python3"
HOMEBREW="pkgconf check libomp glib pango libpng jansson libcsv xxhash opencc protobuf-c
  gnuplot graphviz"

# The matrix library. oneDNN is fast only on x86, and macOS brings Accelerate.
if [ "$(uname -m)" = x86_64 ] && [ "${PRODUCTS-}" != cblas ]; then
    DEBIAN="$DEBIAN libdnnl-dev"
    HOMEBREW="$HOMEBREW onednn"
else
    DEBIAN="$DEBIAN libopenblas-openmp-dev"
fi

if command -v apt-get >/dev/null; then
    # Debian's builds of gnuplot exclude one another, so one that is there stays.
    command -v gnuplot >/dev/null || DEBIAN="$DEBIAN gnuplot-nox"
    missing=
    for package in $DEBIAN "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || exit 0
    echo "Installing:$missing"
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get -qq update
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $missing
elif command -v brew >/dev/null; then
    brew install $HOMEBREW
else
    echo "This needs apt or Homebrew. Install your system's versions of these:" $DEBIAN gnuplot >&2
    exit 1
fi
