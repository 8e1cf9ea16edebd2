#include "tests/support/tensors.h"

static nn_cell_kind first = {.settings = {{"size", 2, 1, 4, .whole = true},
                                          {"a-share-2", 0.5, .min = 0.5, .max = 0.5}}},
                    second;

TEST(parts_are_named_after_their_files_and_listed_in_order)
{
    NN_ADD_PART(NN_CELLS, "folder/hand.c", first);
    NN_ADD_PART(NN_CELLS, "zzz.c", second);
    ck_assert_msg(nn_kind_named(NN_CELLS, "hand") == &first &&
                      nn_kind_named(NN_CELLS, "zzz") == &second,
                  "a part is named after its file, without folder and ending");
    ck_assert_msg(!nn_part_find(NN_SCORES, "hand") && !nn_part_find(NN_CELLS, "han"),
                  "a part is found only in its family, by its whole name");
    assert_near(nn_part_find(NN_CELLS, "hand")->setting_count, 2, "a part must count its settings");
    for (const nn_part *part = nn_parts(NN_CELLS); part->next; part = part->next)
        ck_assert_msg(strcmp(part->name, part->next->name) < 0,
                      "parts must be listed in alphabetical order");
    ck_assert_str_eq(nn_kind_name(NN_CELLS, &second), "zzz");
    ck_assert_str_eq(nn_kind_name(NN_CELLS, &(nn_cell_kind){0}), "own");
}

TEST(chosen_values_go_into_a_copy_of_the_kind)
{
    NN_ADD_PART(NN_CELLS, "hand.c", first);
    const nn_part *part = nn_part_find(NN_CELLS, "hand");
    nn_part_values values = {0};
    ck_assert_msg(nn_part_with(part, &values) == &first, "the defaults need no copy");
    ck_assert(nn_part_values_set(&values, "other", 9) && nn_part_values_set(&values, "size", 4) &&
              nn_part_values_set(&values, "size", 3));
    assert_near(values.count, 2, "setting a name again must replace its value");
    const nn_cell_kind *three = nn_part_with(part, &values);
    assert_near(three->settings[0].value, 3, "the copy must hold the chosen value");
    assert_near(three->settings[1].value, 0.5, "a setting that was not chosen keeps its default");
    assert_near(first.settings[0].value, 2, "the registered kind must stay as it is");
    nn_part_values_set(&values, "size", 4);
    ck_assert_msg(nn_part_with(part, &values) != three, "other values need another copy");
    nn_part_values_set(&values, "size", 3);
    ck_assert_msg(nn_part_with(part, &values) == three, "the same values must give the same copy");
    ck_assert_str_eq(nn_kind_name(NN_CELLS, three), "hand");
}

TEST(values_have_limits)
{
    nn_part_values values = {0};
    char name[NN_SETTING_NAME_SIZE + 1] = "";
    memset(name, 'a', NN_SETTING_NAME_SIZE);
    ck_assert_msg(!nn_part_values_set(&values, name, 1), "a name that is too long must be refused");
    for (int i = 0; i <= NN_MOST_VALUES; i++) {
        snprintf(name, sizeof name, "name-%d", i);
        ck_assert_msg(nn_part_values_set(&values, name, i) == (i < NN_MOST_VALUES),
                      "there is room for just %d values", NN_MOST_VALUES);
    }
}

static const char *file;

static void add_second(void)
{
    NN_ADD_PART(NN_CELLS, file, second);
}

static void ask_for_a_missing_part(void)
{
    nn_kind_named(NN_SCORES, "missing");
}

TEST(an_unsound_part_is_refused)
{
    const struct {
        const char *file, *message;
        nn_part_setting settings[2];
    } cases[] = {{"gru.c", "the name gru is taken", {{0}}},
                 {"none.c", "the name none is taken", {{0}}},
                 {"a.c", "without gaps", {{0}, {.name = "late"}}},
                 {"a.c", "is a flag", {{.name = "two words"}}},
                 {"a.c", "is a flag", {{.name = "2nd"}}},
                 {"a.c", "is a flag", {{.name = "a-name-of-just-thirty-two-places"}}},
                 {"a.c", "has the value 0", {{"low", 0, .min = 1, .max = 2}}},
                 {"a.c", "has the value 3", {{"high", 3, .min = 1, .max = 2}}},
                 {"a.c", "not a whole number", {{"half", 1.5, 1, 2, .whole = true}}},
                 {"a.c", "adam.c also has a setting named beta1", {{.name = "beta1"}}}};
    for (int i = 0; i < COUNT(cases); i++) {
        file = cases[i].file;
        memcpy(second.settings, cases[i].settings, sizeof cases[i].settings);
        assert_aborts(add_second, cases[i].message);
    }
    assert_aborts(ask_for_a_missing_part, "no attention score named missing in nn/layers/scores/");
}

static nn_cell_kind full;
static nn_family other_family;

static void add_a_rival_of_the_last_setting(void)
{
    NN_ADD_PART(other_family, "full.c", full);
    second.settings[0].name = full.settings[NN_MOST_SETTINGS - 1].name;
    NN_ADD_PART(NN_ENCODERS, "rival.c", second);
}

TEST(the_last_setting_of_the_first_and_last_family_counts_like_any_other)
{
    static char names[NN_MOST_SETTINGS][2];
    for (int i = 0; i < NN_MOST_SETTINGS; i++) {
        names[i][0] = (char)('a' + i);
        full.settings[i] = (nn_part_setting){.name = names[i], .max = 9};
    }
    for (int i = 0; i < 2; i++) {
        other_family = i ? NN_FAMILIES - 1 : 0;
        assert_aborts(add_a_rival_of_the_last_setting, "full.c also has a setting named");
    }

    NN_ADD_PART(NN_CELLS, "full.c", full);
    nn_part_values values = {0};
    nn_part_values_set(&values, names[NN_MOST_SETTINGS - 1], 7);
    const nn_cell_kind *chosen = nn_part_with(nn_part_find(NN_CELLS, "full"), &values);
    assert_near(chosen->settings[NN_MOST_SETTINGS - 1].value, 7, "the last setting is ignored");
    ck_assert_str_eq(nn_kind_name(NN_CELLS, chosen), "full");
    ck_assert_str_eq(nn_kind_name(NN_CELLS, &second), "own");
}
