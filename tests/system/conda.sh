#!/bin/sh
# conda.sh: follows "Without root" in docs/install.md with micromamba, on a copy of the last commit.
repository=$(pwd)
. "$(dirname "$0")/common.sh"
unset MAKEFLAGS MAKELEVEL
git -C "$repository" archive HEAD | tar xf -
micromamba create --quiet --yes --prefix "$work/packages" --file examples/install/environment.yml > log 2>&1 ||
    fail "creating the environment"
inside() { micromamba run --prefix "$work/packages" "$@" > log 2>&1; }
inside sh examples/install/unpack_packages.sh || fail "unpacking libcsv and OpenCC"
inside make quick || fail "the suites"
grep Checks: log

# This machine may have the system's packages too, which a lab's machine would not.
ldd build/gradus | grep '=> /' | grep -v -e "$work/packages" -e '/lib[cm]\.so' -e '/lib\(dl\|pthread\|rt\|resolv\)\.so' > log &&
    fail "these come from the system"
grep -q "$work/packages/share/opencc" build/gradus || fail "OpenCC's tables come from the system"
inside build/gradus --version && grep -q oneDNN log || fail "oneDNN is not in use"
echo "Built and tested with conda-forge's packages"
