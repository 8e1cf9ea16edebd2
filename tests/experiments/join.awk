# Prints Chinese-English pairs, and then `rounds` times every pair once more, in runs of 2 to 8.

# From 1 to n, by Park and Miller's generator: rand() is not the same in every awk.
function draw(n) {
    state = state * 16807 % 2147483647
    return state % n + 1
}

BEGIN { FS = OFS = "\t"; state = 1 }
{ print; pairs[NR] = $0 }
END {
    for (round = 0; round < rounds; round++)
        for (left = NR; left > 0;) {
            source = target = ""
            for (run = draw(7) + 1; run > 0 && left > 0; run--) {
                chosen = draw(left)
                pair = pairs[chosen]; pairs[chosen] = pairs[left]; pairs[left--] = pair
                split(pair, sides, "\t")
                source = source sides[1]
                target = target (target == "" ? "" : " ") sides[2]
            }
            print source, target
        }
}
