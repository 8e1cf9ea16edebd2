/* The battery on every part, your own among them, or on those that $KIND names. */
#include <stdlib.h>

#include "tests/support/tensors.h"

static bool is_chosen(const nn_part *part)
{
    const char *names = getenv("KIND");
    char spaced[1024], name[sizeof part->name + 2];
    snprintf(spaced, sizeof spaced, " %s ", names ? names : "");
    snprintf(name, sizeof name, " %s ", part->name);
    return !names || !*names || strstr(spaced, name);
}

static void check_family(nn_family family)
{
    for (const nn_part *part = nn_parts(family); part; part = part->next) {
        if (!is_chosen(part))
            continue;
        nn_remark remark = nn_check_part(family, part);
        for (char *line = strtok(remark.unusual, "\n"); line; line = strtok(NULL, "\n"))
            printf("Unusual in the %s %s: %s.\n", nn_family_noun(family), part->name, line);
        fflush(stdout);
        ck_assert_msg(remark.ok, "the %s %s: %s", nn_family_noun(family), part->name, remark.text);
    }
}

TEST(cells_pass_the_battery)
{
    check_family(NN_CELLS);
}

TEST(scores_pass_the_battery)
{
    check_family(NN_SCORES);
}

TEST(normalizers_pass_the_battery)
{
    check_family(NN_NORMALIZERS);
}

TEST(encoders_pass_the_battery)
{
    check_family(NN_ENCODERS);
}

TEST(architectures_pass_the_battery)
{
    check_family(NN_ARCHITECTURES);
}

TEST(optimizers_pass_the_battery)
{
    check_family(NN_OPTIMIZERS);
}

TEST(searches_pass_the_battery)
{
    check_family(NN_SEARCHES);
}
