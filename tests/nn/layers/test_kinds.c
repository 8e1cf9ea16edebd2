/* The battery on every cell and score, your own among them, or on the one that $KIND names. */
#include <stdlib.h>

#include "tests/support/tensors.h"

static bool is_chosen(const nn_part *entry)
{
    const char *kind = getenv("KIND");
    return !kind || !*kind || strcmp(kind, entry->name) == 0;
}

TEST(cells_pass_the_battery)
{
    for (const nn_part *entry = nn_parts(NN_CELLS); entry; entry = entry->next) {
        nn_remark remark = is_chosen(entry) ? nn_check_cell(entry->kind) : NN_NO_REMARK;
        ck_assert_msg(remark.ok, "the cell %s: %s", entry->name, remark.text);
    }
}

TEST(scores_pass_the_battery)
{
    for (const nn_part *entry = nn_parts(NN_SCORES); entry; entry = entry->next) {
        nn_remark remark = is_chosen(entry) ? nn_check_score(entry->kind) : NN_NO_REMARK;
        ck_assert_msg(remark.ok, "the score %s: %s", entry->name, remark.text);
    }
}
