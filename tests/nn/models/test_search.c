#include "tests/support/models.h"

/* A model without weights: the next token depends on the last one alone, by this table. */
enum { A = 4, B, C };
static const double CHANCES[TEST_WORDS][TEST_WORDS] = {
    [NN_SOS] = {[A] = 0.5, [B] = 0.4, [NN_EOS] = 0.1},
    [A] = {[NN_PAD] = 0.3, [NN_EOS] = 0.28, [A] = 0.22, [B] = 0.2},
    [B] = {[C] = 0.6, [NN_EOS] = 0.4},
    [C] = {[NN_EOS] = 0.55, [C] = 0.45},
};

static nn_decoding table_encode(const nn_model *model, nn_sequences source)
{
    (void)model, (void)source;
    return (nn_decoding){0};
}

static nn_prediction table_step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    (void)model, (void)decoding;
    ag_tensor *logits = ag_constant(AG_SHAPE(ag_count(previous), TEST_WORDS), NULL);
    for (size_t i = 0; i < ag_count(logits); i++) {
        int token = ag_value(previous, i / TEST_WORDS);
        ck_assert_msg(token != NN_EOS, "the search goes on past <eos>");
        logits->data[i] = 3 + log(CHANCES[token][i % TEST_WORDS] + 1e-20);
    }
    return (nn_prediction){.logits = logits};
}

static nn_search_result searched;

static const char *spelled(nn_hypothesis hypothesis)
{
    static char letters[64];
    for (int i = 0; i < hypothesis.length; i++)
        letters[i] = "_^.?abc"[hypothesis.ids[i]];
    letters[hypothesis.length] = '\0';
    return letters;
}

static const char *search_table(nn_search_settings settings)
{
    nn_search_result_free(&searched);
    nn_search(&(nn_model){.encode = table_encode, .step = table_step}, 1, test_sources, settings,
              &searched);
    return spelled(searched.hypotheses[0]);
}

#define assert_found(found, expected, remark) \
    ck_assert_msg(strcmp(found, expected) == 0, "%s (\"%s\", not \"%s\")", remark, found, expected)

TEST(greedy_search_takes_the_likeliest_word_but_never_padding)
{
    const char *found = search_table((nn_search_settings){.beam = 1});
    ck_assert_msg(
        searched.hypotheses[0].log_probability != 0,
        "the search normalizes over the hypotheses, not over the words: check the softmax axis");
    ck_assert_msg(!strchr(found, '_'), "the search outputs <pad>");
    assert_found(found, "a.",
                 "greedy search must start from <sos> and take the likeliest token, <eos> "
                 "included, at each step");
    double reported = searched.hypotheses[0].log_probability;
    ck_assert_msg(reported < 0, "the search adds up raw logits, not log probabilities");
    ck_assert_msg(fabs(reported - log(0.28)) > 1e-4,
                  "a hypothesis has only its last token's log probability, not the sum");
    assert_near(
        reported, log(0.5 * 0.28),
        "a hypothesis must have the sum of its tokens' log probabilities, that of <eos> included");
}

TEST(each_node_adds_its_token_to_its_own_parents_total)
{
    search_table((nn_search_settings){.beam = 3, .max_length = 4});
    for (int i = 1; i < searched.node_count; i++) {
        const nn_search_node node = searched.nodes[i], parent = searched.nodes[node.parent];
        assert_near(node.log_probability,
                    parent.log_probability + log(CHANCES[parent.token][node.token] + 1e-20),
                    "a chosen token's log probability must come from its own row, and be added to "
                    "that row's total");
    }
}

TEST(a_beam_finds_what_greedy_search_misses)
{
    const char *found = search_table((nn_search_settings){.beam = 3, .length_penalty = 0});
    for (int i = 1; i < searched.count; i++)
        ck_assert_msg(searched.hypotheses[i - 1].score >= searched.hypotheses[i].score,
                      "the n-best list is not sorted best first");
    assert_found(found, "b.",
                 "a beam must keep the candidates with the best totals, of the row so far plus the "
                 "next token");
    assert_near(searched.count, 3,
                "the beam must narrow by one for each finished translation, until it has found as "
                "many as it is wide");
}

TEST(the_length_penalty_favours_longer_translations)
{
    search_table((nn_search_settings){.beam = 3, .length_penalty = 1});
    for (int i = 0; i < searched.count; i++)
        ck_assert_msg(searched.hypotheses[i].score >= searched.hypotheses[i].log_probability,
                      "the length penalty works the wrong way: divide by the length");
    search_table((nn_search_settings){.beam = 3, .length_penalty = 0.7});
    for (int i = 0; i < searched.count; i++) {
        const nn_hypothesis found = searched.hypotheses[i];
        assert_near(
            found.score, found.log_probability / pow(found.length, 0.7),
            "the score must be the log probability over length^α, where the length counts <eos>");
    }
    assert_found(spelled(searched.hypotheses[0]), "bc.",
                 "finished translations must be ranked by their score, with the length penalty");
}

TEST(the_length_limit_cuts_a_translation_short)
{
    const char *found = search_table((nn_search_settings){.beam = 2, .max_length = 1});
    assert_found(found, "a", "a translation must end when it has just max_length tokens");
}

/* It never ends, and all its words are equally likely. */
static nn_prediction endless_step(const nn_model *model, ag_tensor *previous, nn_decoding *decoding)
{
    (void)model, (void)decoding;
    ag_tensor *logits = ag_constant(AG_SHAPE(ag_count(previous), TEST_WORDS), NULL);
    return (nn_prediction){
        .logits = ag_add(logits, VARIABLE(AG_SHAPE(TEST_WORDS), 9, 9, -50, 0, 0, 0, 0))};
}

TEST(without_a_limit_each_sentence_has_its_own)
{
    for (int ratio = 0; ratio <= 3; ratio += 3) {
        nn_search_result results[TEST_BATCH];
        nn_search(&(nn_model){.encode = table_encode, .step = endless_step, .length_ratio = ratio},
                  TEST_BATCH, test_sources, (nn_search_settings){0}, results);
        for (int i = 0; i < TEST_BATCH; i++) {
            assert_near(results[i].count, 1, "a beam of 0 means 1");
            assert_near(results[i].hypotheses[0].length,
                        (ratio ? ratio : 2) * test_sources[i].length + 10,
                        "a sentence's length limit is the model's ratio, or 2, times its own "
                        "source's length, plus 10");
            nn_search_result_free(&results[i]);
        }
    }
}

static nn_choice choice;
static int choices;
static uint64_t first_draws[TEST_BATCH], *next_draw;

static int choose_as_told(const nn_search_kind *kind, nn_beam beam, nn_choice chosen[])
{
    (void)kind;
    ck_assert_msg(beam.next[NN_PAD] == -INFINITY && beam.next[NN_SOS] == -INFINITY,
                  "a search must be shown <pad> and <sos> as impossible");
    *next_draw++ = ag_random_bits(beam.random);
    chosen[0] = choice;
    return choices;
}

static nn_search_settings told = {.kind = &(nn_search_kind){.choose = choose_as_told},
                                  .max_length = 1};

static void search_as_told(void)
{
    nn_search_result results[TEST_BATCH];
    next_draw = first_draws;
    nn_search(&(nn_model){.encode = table_encode, .step = endless_step}, TEST_BATCH, test_sources,
              told, results);
    for (int i = 0; i < TEST_BATCH; i++)
        nn_search_result_free(&results[i]);
}

TEST(an_impossible_choice_is_refused)
{
    const nn_choice wrong[] = {{-1, NN_EOS}, {1, NN_EOS}, {0, NN_SOS}, {0, TEST_WORDS}};
    for (choices = 0; choices <= 2; choices += 2)
        assert_aborts(search_as_told, "must return from 1 to 1");
    choices = 1;
    for (int i = 0; i < COUNT(wrong); i++) {
        choice = wrong[i];
        assert_aborts(search_as_told, "the rows are 0 to 0 and the tokens 2 to 6");
    }
}

TEST(a_sentences_random_numbers_follow_from_the_seed_and_its_number)
{
    choices = 1;
    choice = (nn_choice){0, NN_EOS};
    told.seed = 5;
    told.first_number = 10;
    search_as_told();
    const uint64_t of_twelve = first_draws[2];
    ck_assert_msg(first_draws[0] != first_draws[1],
                  "each sentence needs random numbers of its own");
    told.first_number = 8;
    told.numbers = (unsigned[]){0, 4, 0};
    search_as_told();
    ck_assert_msg(
        first_draws[1] == of_twelve,
        "a sentence's random numbers must follow from its number, whatever its place in the batch");
    told.seed = 6;
    search_as_told();
    ck_assert_msg(first_draws[1] != of_twelve && first_draws[1] != first_draws[0],
                  "another seed must give other random numbers");
}

TEST(the_tree_has_the_pruned_candidates_and_the_same_winner)
{
    const char *found = search_table((nn_search_settings){.beam = 2, .keep_pruned = true});
    assert_found(found, "b.", "keeping the pruned candidates must not change the winner");
    ck_assert_msg(searched.nodes[0].parent == -1 && searched.nodes[0].token == NN_SOS,
                  "the tree's root is <sos>, without a parent");
    ck_assert_msg(searched.nodes[3].token == NN_EOS && searched.nodes[3].fate == NN_NODE_PRUNED &&
                      searched.nodes[4].length == 1 && searched.nodes[5].length == 2,
                  "as many candidates again as the beam wants must be shown as pruned");
    ck_assert_msg(searched.nodes[searched.hypotheses[0].node].fate == NN_NODE_FINISHED,
                  "a hypothesis must end in a finished node");
}

/* Untrained weights, made larger so that the state matters. */
static nn_model *opinionated_model(int variant)
{
    nn_model *model = nn_seq2seq_new(test_config(variant));
    for (int i = 0; i < model->parameters.count; i++)
        ag_fill_uniform(model->parameters.tensors[i], 1);
    return model;
}

static const nn_search_settings BEAM_OF_FOUR = {.beam = 4, .length_penalty = 0.7, .max_length = 6};

static double scored_again(const nn_model *model, const nn_sentence *source, nn_hypothesis found)
{
    ag_mode mode = ag_set_mode(AG_NO_GRAD);
    nn_sequences target = nn_pack_sentences(1, &(nn_sentence){found.ids, found.length});
    double loss = ag_value(nn_model_loss(model, nn_pack_sentences(1, source), target), 0);
    ag_set_mode(mode);
    return -loss * found.length;
}

static double best_log_probability(const nn_model *model)
{
    nn_search_result_free(&searched);
    nn_search(model, 1, test_sources, BEAM_OF_FOUR, &searched);
    return searched.hypotheses[0].log_probability;
}

TEST(each_hypothesis_has_the_score_that_it_gets_on_its_own)
{
    for (int variant = 0; variant < TEST_VARIANTS; variant++) {
        nn_model *model = opinionated_model(variant);
        double first = best_log_probability(model);
        ck_assert_msg(first == best_log_probability(model),
                      "two searches differ: dropout is left on while searching");
        for (int n = 0; n < searched.count; n++) {
            nn_hypothesis found = searched.hypotheses[n];
            ck_assert_msg(fabs(scored_again(model, test_sources, found) - found.log_probability) <
                              1e-4,
                          "hypothesis %d scores differently on its own: its state did not follow "
                          "it when the beam was reordered",
                          n);
        }
        nn_model_free(model);
    }
}

TEST(a_sentence_translates_the_same_alone_and_in_a_batch)
{
    for (int variant = 0; variant < TEST_VARIANTS; variant++) {
        nn_model *model = opinionated_model(variant);
        nn_search_result together[TEST_BATCH], alone;
        nn_search(model, TEST_BATCH, test_sources, BEAM_OF_FOUR, together);
        for (int i = 0; i < TEST_BATCH; i++) {
            nn_search(model, 1, &test_sources[i], BEAM_OF_FOUR, &alone);
            assert_near(
                together[i].count, BEAM_OF_FOUR.beam,
                "each sentence of a batch must get as many translations as the beam is wide");
            for (int n = 0; n < alone.count; n++)
                ck_assert_msg(fabs(alone.hypotheses[n].score - together[i].hypotheses[n].score) <
                                  1e-4,
                              "sentence %d translates differently in a batch: it reads another "
                              "sentence's memory",
                              i);
            nn_search_result_free(&alone);
            nn_search_result_free(&together[i]);
        }
        nn_model_free(model);
    }
}

TEST(a_search_leaves_the_tape_and_the_mode_as_they_were)
{
    ag_tensor *before = VARIABLE(AG_SCALAR, 5);
    search_table((nn_search_settings){.beam = 2});
    ck_assert_msg(ag_tape_last() == before, "a search must leave the tape as it found it");
    ck_assert_msg(ag_get_mode() == AG_TRAIN, "a search must put the mode back");
    assert_values(before, "the search overwrote an earlier tensor", 5);
}

TEST(the_coverage_penalty_is_that_of_each_hypothesis_own_attention)
{
    nn_model *model = opinionated_model(1);
    nn_search_settings settings = {.beam = 4, .max_length = 4, .coverage_penalty = 0.3};
    nn_search_result results[TEST_BATCH];
    nn_search(model, TEST_BATCH, test_sources, settings, results);
    ag_set_mode(AG_NO_GRAD);
    for (int i = 0; i < TEST_BATCH; i++) {
        for (int n = 0; n < results[i].count; n++) {
            nn_hypothesis found = results[i].hypotheses[n];
            nn_sequences source = nn_pack_sentences(1, &test_sources[i]);
            nn_sequences target = nn_pack_sentences(1, &(nn_sentence){found.ids, found.length});
            ag_tensor *covered =
                ag_sum_over(nn_model_predict(model, source, target, 1).attention, 0);
            assert_values(
                nn_coverage_penalty(covered, nn_padding_mask(source.packing)),
                "the score must gain β times the penalty of the hypothesis's own coverage, which "
                "sums all its steps' attention and follows it when the beam is reordered",
                (found.score - found.log_probability) / 0.3);
        }
        nn_search_result_free(&results[i]);
    }
    nn_model_free(model);
}

static nn_model untouched;
static size_t most_numbers;

/* Notes the largest tensor that a step fills, the search's share of the step included. */
static nn_prediction counting_step(const nn_model *model, ag_tensor *previous,
                                   nn_decoding *decoding)
{
    nn_prediction prediction = untouched.step(model, previous, decoding);
    for (const ag_tensor *x = ag_tape_last(); x; x = x->previous)
        if (x->base == x && strstr(x->scope->path, "decoder/step") && ag_count(x) > most_numbers)
            most_numbers = ag_count(x);
    return prediction;
}

TEST(a_step_of_local_attention_never_touches_all_the_sources_states)
{
    enum { LENGTH = 50, ROWS = 2 * 3 };
    int ids[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        ids[i] = 4 + i % 3;
    nn_seq2seq_config config = test_config(1);
    config.local = NN_PREDICTIVE;
    nn_model *model = nn_seq2seq_new(config);
    untouched = *model;
    model->step = counting_step;
    nn_search_result results[2];
    nn_search(model, 2, (nn_sentence[]){{ids, LENGTH}, {ids, 9}},
              (nn_search_settings){.beam = 3, .max_length = 4}, results);
    ck_assert_uint_gt(most_numbers, 0);
    ck_assert_uint_le(most_numbers, ROWS * LENGTH); /* one number for each position */
    nn_search_result_free(&results[0]);
    nn_search_result_free(&results[1]);
    nn_model_free(model);
}

TEST(a_model_of_nans_still_gets_an_answer)
{
    for (int variant = 0; variant < TEST_VARIANTS; variant++) {
        nn_model *model = nn_seq2seq_new(test_config(variant));
        for (int i = 0; i < model->parameters.count; i++)
            for (size_t j = 0; j < ag_count(model->parameters.tensors[i]); j++)
                model->parameters.tensors[i]->data[j] = NAN;
        nn_search_settings settings = {
            .beam = 1 + variant % 4, .keep_pruned = true, .coverage_penalty = 1};
        nn_search_result_free(&searched);
        nn_search(model, 1, test_sources, settings, &searched);
        ck_assert_int_eq(searched.count, settings.beam);
        ck_assert(isnan(searched.hypotheses[0].score));
        nn_model_free(model);
    }
}

/* A model whose memory and last part of the state both hold the sentence's number. */
static nn_decoding number_the_sentences(const nn_model *model, nn_sequences source)
{
    (void)model;
    ag_tensor *numbers = ag_ids(source.packing->batch, (int[]){0, 1});
    return (nn_decoding){.memory.part[0] = numbers, .state.part[NN_BUNDLE_SIZE - 1] = numbers};
}

static int steps_taken;

static nn_prediction compare_numbers(const nn_model *model, ag_tensor *previous,
                                     nn_decoding *decoding)
{
    (void)model;
    ag_tensor **number = &decoding->state.part[NN_BUNDLE_SIZE - 1];
    ag_tensor *logits = ag_constant(AG_SHAPE(ag_count(previous), TEST_WORDS), NULL);
    char step[16];
    snprintf(step, sizeof step, "step %d", steps_taken++);
    ck_assert_msg(strstr(logits->scope->path, step), "the steps must be numbered from 0");
    ck_assert_msg(nn_same_values(*number, decoding->memory.part[0]),
                  "a row's state and memory belong to different sentences: keep all of the state, "
                  "and select the memory again whenever a row changes its sentence");
    *number = ag_scale(*number, 1);
    return (nn_prediction){.logits = logits};
}

/* The rows are those of sentences 0 and 1, then 0, 1, 1, then 0, 0, 1, and then 0, 1, 1 again. */
static int take_turns(const nn_search_kind *kind, nn_beam beam, nn_choice chosen[])
{
    (void)kind;
    static int calls;
    const int count = 1 + (calls / 2 + calls) % 2;
    calls++;
    for (int i = 0; i < count; i++)
        chosen[i] = (nn_choice){beam.rows - 1, A + i};
    return count;
}

TEST(the_memory_follows_when_as_many_rows_belong_to_other_sentences)
{
    const nn_model model = {.encode = number_the_sentences, .step = compare_numbers};
    nn_search_result results[2];
    nn_search_settings settings = {
        .beam = 2, .max_length = 40, .kind = &(nn_search_kind){.choose = take_turns}};
    nn_search(&model, 2, test_sources, settings, results);
    for (int i = 0; i < 2; i++) {
        for (int node = 0; node < results[i].node_count; node++)
            ck_assert_msg(results[i].nodes[node].token >= NN_SOS,
                          "the tree loses node %d when it grows", node);
        nn_search_result_free(&results[i]);
    }
}

TEST(with_full_teacher_forcing_the_whole_state_is_the_models)
{
    const nn_model model = {.encode = number_the_sentences, .step = compare_numbers};
    nn_sequences both = nn_pack_sentences(2, test_sources);
    nn_model_predict(&model, both, both, 1);
    assert_near(steps_taken, both.packing->steps, "the model must take a step for each token");
}
