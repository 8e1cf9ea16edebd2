#!/bin/sh
# install.sh ARCHIVE: installs from the archive and from a clone, deletes the source, and uses what
# was installed. The C program is the one in docs/install.md.
repository=$(pwd)
. "$(dirname "$0")/common.sh"
unset MAKELEVEL
awk '/^```/ { inside = /c$/; next } inside' "$repository/docs/install.md" > translate.c

cat > core.c <<'END'
#include <stdio.h>
#include "nn/core.h"
int main(void)
{
    nn_parameters parameters = {0};
    nn_cell cell = nn_cell_new(&parameters, "cell", nn_cell_named("gru"), 2, 3);
    nn_state state = nn_cell_zero_state(&cell, 1);
    ag_tensor *input = nn_cell_input(&cell, ag_constant(AG_SHAPE(1, 2), NULL));
    ag_backward(ag_sum(nn_cell_step(&cell, input, state).h));
    return !(nn_gradient_norm(&parameters) > 0 && nn_score_named("dot"));
}
END
libraries_of() {
    if [ "$(uname)" = Darwin ]; then otool -L "$@"; else ldd "$@"; fi
}

# shellcheck disable=SC2046
use() {
    export PKG_CONFIG_PATH="$1/lib/pkgconfig"
    "$1/bin/gradus" train builtin:pairs=200 --out m.safetensors --force --epochs 1 --embed 8 --hidden 8
    "$1/bin/gradus" attend m.safetensors 我喜欢猫。 --out heatmap.png
    [ -s heatmap.png ]
    rm heatmap.png
    expected=$(echo 我喜欢猫。 | "$1/bin/gradus" translate m.safetensors --beam 5)

    cc -std=c23 -Wall -Wextra -Werror translate.c $(pkg-config --cflags --libs gradus) -o shared
    c++ -Wall -Werror -x c++ translate.c $(pkg-config --cflags --libs gradus) -o cplusplus
    cc translate.c $(pkg-config --cflags gradus) "$1/lib/libgradus.a" "$1/lib/libgradus-core.a" \
        $(pkg-config --libs $(pkg-config --print-requires-private gradus)) \
        $(sed -n 's/^Libs.private://p' "$PKG_CONFIG_PATH"/gradus*.pc) -o static
    for program in shared cplusplus static; do
        [ "$(./$program m.safetensors 我喜欢猫。)" = "$expected" ]
    done

    # The core, with every other package out of pkg-config's sight.
    core() { PKG_CONFIG_LIBDIR=/none pkg-config "$@" gradus-core; }
    cc core.c $(core --cflags --libs) -o core
    ./core
    [ "$(libraries_of core | grep -c -e glib -e pango)" = 0 ]
    c++ -x c++ core.c $(core --cflags --libs) -o core
    ./core
    cc core.c $(core --cflags --libs --static | sed "s|-lgradus-core|$1/lib/libgradus-core.a|") -o core
    ./core
    [ "$(libraries_of core static | grep -c gradus)" = 0 ]

    # Each header by itself, as C and as C++.
    headers=$(find "$1/include/gradus" -name '*.h')
    for language in c c++; do
        # shellcheck disable=SC2086
        cc -fsyntax-only -Wall -Werror $(pkg-config --cflags gradus) -x $language $headers
    done
    grep -q 'GRADUS TRANSLATE' "$1/share/man/man1/gradus.1"
    if [ -e "$1/lib/gradus" ]; then sh "$repository/tests/system/mpi.sh" "$1/bin/gradus"; fi
}

# A failure within a function goes unnoticed where its result is tested, so the trap reports it.
trap '[ $? = 0 ] || tail -n 30 log >&3; rm -rf "$work"' EXIT
exec 3>&2 > log 2>&1
set -x

tar xzf "$1"
$MAKE -C gradus-* install PREFIX="$work/from-archive"
rm -rf gradus-*
use "$work/from-archive"

git clone -q "file://$repository" clone
$MAKE -C clone install DESTDIR="$work/staged here" PREFIX="$work/from-clone"
[ ! -e from-clone ]
cp -RP "staged here$work/from-clone" from-clone
$MAKE -C clone uninstall DESTDIR="$work/staged here" PREFIX="$work/from-clone"
[ -z "$(find "staged here" ! -type d)" ]
rm -rf clone
use "$work/from-clone"
echo "Installed and used from the archive and from a clone" >&3
