#!/bin/sh
# Unpacks Debian's arm64 builds of Check and OpenBLAS into a folder, and leaves the system's packages alone.
set -eu
mkdir -p "$1/lists/partial"
cd "$1"
apt="apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists=$PWD/lists
     -o Dir::Cache=$PWD -o Dir::State::Status=/dev/null -o APT::Sandbox::User=$(id -un)"
$apt update
$apt download check libsubunit-dev libopenblas-openmp-dev
for package in *.deb; do dpkg-deb --extract "$package" .; done
rm -f usr/lib/*/libsubunit.so usr/lib/*/openblas-openmp/*.so # so that the static ones are linked
