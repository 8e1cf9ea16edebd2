#!/bin/sh
# For crash.c:  where.sh PROGRAM ADDRESS...
# Prints the source lines at those addresses, innermost first, without the library's own.
program=$1
shift
lead=at
addr2line --inlines --exe "$program" "$@" | sed 's/ (discriminator .*//' | uniq | while read -r place; do
    file=${place%:*} line=${place##*:}
    case $file in */examples/*) file=examples/${file##*/examples/} ;; esac
    case /$file in */autograd/* | */nn/* | /examples/course/* | /examples/*/checks/*) continue ;; esac
    case $line in 0 | *[!0-9]*) continue ;; esac
    [ -f "$file" ] || continue
    printf '  %s %s, line %s:\n' "$lead" "$file" "$line"
    sed -n "${line}s/^[[:space:]]*/      /p" "$file"
    lead="called from"
done >&2
