#include "tests/support/models.h"

const nn_sentence test_sources[TEST_BATCH] = {
    {(int[]){4, NN_EOS}, 2}, {(int[]){5, 7, 7, NN_EOS}, 4}, {(int[]){6, NN_UNK, NN_EOS}, 3}};
const nn_sentence test_targets[TEST_BATCH] = {
    {(int[]){5, 6, NN_EOS}, 3}, {(int[]){4, NN_EOS}, 2}, {(int[]){6, 4, 4, 5, NN_EOS}, 5}};

nn_seq2seq_config test_config(int variant)
{
    static const int in_target[8] = {[NN_EOS] = NN_EOS, [4] = 5, [6] = 6};
    static const struct {
        const char *cell, *score;
        nn_seq2seq_config options;
    } variants[TEST_VARIANTS] = {
        {"lstm", NULL, {.layers = 1}},
        {"lstm", "concat", {.layers = 1}},
        {"gru", "general", {.layers = 1, .bidirectional = true}},
        {"rnn", "dot", {.layers = 2}},
        {"lstm", "concat", {.layers = 2, .bidirectional = true, .tie = true}},
        {"gru", "general", {.layers = 2, .query = NN_QUERY_CURRENT}},
        {"rnn", "concat", {.layers = 1, .query = NN_QUERY_CURRENT, .copy = in_target}},
        {"lstm",
         "dot",
         {.layers = 1, .query = NN_QUERY_CURRENT, .lexical = true, .coverage = true}},
        {"rnn", "general", {.layers = 1, .query = NN_QUERY_CURRENT, .local = NN_MONOTONIC}},
        {"gru",
         "concat",
         {.layers = 1, .local = NN_PREDICTIVE, .coverage = true, .copy = in_target}},
        {"lstm", "dot", {.layers = 1, .query = NN_QUERY_CURRENT, .tie = true, .normalize = true}},
        {"gru", "general", {.layers = 1, .query = NN_QUERY_CURRENT, .input_feeding = true}},
    };
    nn_seq2seq_config config = variants[variant].options;
    config.source_vocabulary = 8;
    config.target_vocabulary = TEST_WORDS;
    config.embed = config.normalize ? 3 : 2; /* any two numbers normalize to -1 and 1 */
    config.hidden = 5;
    config.cell = nn_cell_named(variants[variant].cell);
    config.score = variants[variant].score ? nn_score_named(variants[variant].score) : NULL;
    config.dropout = 0.2;
    config.window = 1;
    return config;
}
