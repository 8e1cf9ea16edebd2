#!/bin/sh
# conda-forge has neither libcsv nor OpenCC. This unpacks Debian's or Ubuntu's packages of them into
# the active conda environment, which needs no root. See docs/install.md.
set -eu
prefix=${CONDA_PREFIX:?Activate the environment first, as in: conda activate gradus}
command -v apt-get >/dev/null || {
    echo "This needs Debian or Ubuntu. Elsewhere, build libcsv and OpenCC into $prefix." >&2
    exit 1
}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# apt keeps its lists here, since only root can refresh the system's.
mkdir -p lists/partial
own="-o Dir::State::Lists=$work/lists -o Dir::Cache=$work -o APT::Sandbox::User=$(id -un)"
apt-get -qq $own update
# The libraries' own packages have a version in their names.
apt-get -qq $own download $(apt-cache $own depends --recurse --important libcsv-dev libopencc-dev |
    grep -E '^lib(csv|opencc|marisa)')
for package in *.deb; do dpkg-deb --extract "$package" .; done

mkdir -p "$prefix/include" "$prefix/share" "$prefix/lib/pkgconfig"
cp -R usr/include/. "$prefix/include"
cp -R usr/share/opencc "$prefix/share"
cp -P $(find usr/lib -name 'lib*.so*') "$prefix/lib"
# The program must name marisa itself, or OpenCC would look for it only among the system's libraries.
cat > "$prefix/lib/pkgconfig/opencc.pc" <<END
prefix=$prefix
tables=\${prefix}/share/opencc
Name: opencc
Description: Open Chinese Convert
Version: $(dpkg-deb --field libopencc-dev_*.deb Version)
Cflags: -I\${prefix}/include/opencc -DOPENCC_TABLES=\\"\${tables}/\\"
Libs: -L\${prefix}/lib -lopencc -Wl,--push-state,--no-as-needed,-l:$(cd "$prefix/lib" && ls libmarisa.so.?),--pop-state
END
echo "Unpacked libcsv and OpenCC into $prefix"
