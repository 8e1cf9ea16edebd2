#!/bin/sh
# manual.sh GRADUS: prints the man page, made from the command's own help.
set -eu
gradus=$1

# Help text as roff. Characters past ASCII stay UTF-8, which the page's first line declares.
to_roff() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e 's/`/\\(ga/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./' | awk '
        /^(Usage|Options|Commands|Example):$/ { part = $0; next }
        /^[A-Z][a-z]* options:$/ { part = $0; print "\\fI" $0 "\\fR"; next }
        /^$/ { print ".PP"; part = ""; next }
        { sub(/^ +/, "") }
        part == "Usage:" { print "\\fB" $0 "\\fR"; next }
        part == "Example:" { print "Example:\n.RS\n.nf\n" $0 "\n.fi\n.RE"; next }
        part != "" {
            match($0, part == "Commands:" ? " +" : "  +")
            print ".TP\n\\fB" substr($0, 1, RSTART - 1) "\\fR\n" substr($0, RSTART + RLENGTH)
            next
        }
        { print $0 "\n.br" }'
}

printf '%s\n' '.\" -*- coding: UTF-8 -*-' ".TH GRADUS 1 \"\" \"$("$gradus" --version | sed -n 1p)\"" .nh '.ad l' \
    '.SH NAME' 'gradus \- train, run and look inside neural translation models' '.SH SYNOPSIS'
"$gradus" --help | to_roff
for command in $("$gradus" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    echo ".SH GRADUS $command" | tr '[:lower:]' '[:upper:]'
    "$gradus" "$command" --help | to_roff
done
