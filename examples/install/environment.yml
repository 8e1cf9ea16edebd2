# The packages from conda-forge, for a machine on which you are not root. See docs/install.md.
name: gradus
channels: [conda-forge, nodefaults]
dependencies:
  - gcc=16
  - make
  - pkg-config
  - check
  - onednn=3*=omp*
  - glib
  - pango
  - libpng
  - jansson
  - xxhash
  - protobuf-c
  - zlib # this and expat, because pkg-config asks for them on behalf of GLib and Pango
  - expat
  - gnuplot
  - graphviz
  - font-ttf-noto-cjk
