# Counts faults in lines of source, reference and translation, with tabs between.
# A word is repeated each time it stands again, past the number of times that the reference has it.
# It is dropped each time the reference has it and the translation does not.
# In the synthetic corpus's Chinese, only invented names and numbers are written in ASCII.

function count(text, times,    words, total, i) {
    split("", times)
    text = tolower(text)
    gsub(/[^a-z0-9]+/, " ", text)
    total = split(text, words, " ")
    for (i = 1; i <= total; i++) times[words[i]]++
    return total
}

function beyond(times, allowed) { return times > allowed ? times - allowed : 0 }

BEGIN { FS = "\t" }
{
    names += count($1, invented)
    length_wanted += count($2, wanted)
    count($3, written)
    for (word in invented) if (word in written) kept += invented[word]
    for (word in written) repeated += beyond(written[word], word in wanted ? wanted[word] : 1)
    for (word in wanted) dropped += beyond(wanted[word], word in written ? written[word] : 0)
}
END {
    printf "in 100 words, %.0f repeated and %.0f dropped", 100 * repeated / length_wanted, 100 * dropped / length_wanted
    if (names) printf "; %.1f%% of names and numbers kept", 100 * kept / names
    print ""
}
