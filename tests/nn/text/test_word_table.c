#include "nn/text/builtin/builtin.h"
#include "nn/text/word_table.h"

#include "tests/support/test.h"

static nn_word_table *count_builtin(bool from_chinese, json_t **cues)
{
    g_autoptr(nn_corpus) corpus = nn_builtin_generate(NN_BUILTIN_TRAIN, 1, 2500, 3, 10, NULL);
    g_autoptr(GPtrArray) chinese = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GPtrArray) english = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (const nn_pair *pair = corpus->pairs; pair < corpus->pairs + corpus->count; pair++) {
        g_ptr_array_add(chinese, nn_tokenize_for_model(&nn_chars_tokenizer, pair->source));
        g_ptr_array_add(english, nn_tokenize_for_model(&nn_treebank_tokenizer, pair->target));
    }
    return nn_word_table_count((char ***)(from_chinese ? chinese : english)->pdata,
                               (char ***)(from_chinese ? english : chinese)->pdata, corpus->count,
                               cues);
}

TEST(characters_are_grouped_into_the_words_that_they_translate)
{
    json_auto_t *cues = NULL, *table = count_builtin(true, &cues);
    int count;
    ck_assert_pstr_eq(nn_word_table_match(table, (char *[]){"昨", "天", "喝", NULL}, &count),
                      "yesterday");
    ck_assert_int_eq(count, 2);
    ck_assert_pstr_eq(nn_word_table_get(table, (char *[]){"咖", "啡"}, 2), "coffee");
    ck_assert_ptr_null(nn_word_table_match(table, (char *[]){"。", "咖", NULL}, &count));
    ck_assert_int_eq(count, 1);

    const char *of_coffee = json_string_value(json_object_get(cues, "coffee"));
    ck_assert(nn_cues_include(of_coffee, "啡") && !nn_cues_include(of_coffee, "猫"));
}

TEST(a_word_may_translate_as_several_characters)
{
    json_auto_t *cues = NULL, *table = count_builtin(false, &cues);
    ck_assert_pstr_eq(nn_word_table_get(table, (char *[]){"yesterday"}, 1), "昨 天");
}

TEST(a_cue_is_a_whole_token)
{
    ck_assert(nn_cues_include("cart art", "art"));
    ck_assert(!nn_cues_include("cart arts", "art") && !nn_cues_include(NULL, "art"));
}
