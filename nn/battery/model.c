/* The checks that fit any translation model. */
#include "nn/battery/model.h"

#include <string.h>

enum { BATCH = 3, LONGEST = 5 };

/* The lengths come in another order on the two sides, and neither order is its own inverse. */
static const nn_sentence SOURCES[BATCH] = {{(const int[]){4, NN_EOS}, 2},
                                           {(const int[]){5, 7, 6, NN_EOS}, 4},
                                           {(const int[]){6, 5, NN_EOS}, 3}};
static const nn_sentence TARGETS[BATCH] = {{(const int[]){5, 6, NN_EOS}, 3},
                                           {(const int[]){4, NN_EOS}, 2},
                                           {(const int[]){6, 4, 7, 5, NN_EOS}, LONGEST}};

static nn_sequences pack(const nn_sentence sentences[])
{
    return nn_pack_sentences(BATCH, sentences);
}

static ag_tensor *loss_of(const void *model)
{
    nn_sequences source = pack(SOURCES);
    return nn_model_loss(model, source, pack(TARGETS));
}

static ag_tensor *logits_of(const void *model)
{
    nn_sequences source = pack(SOURCES);
    return nn_model_predict(model, source, pack(TARGETS), 1).logits;
}

/* Of each token. */
static ag_tensor *losses_of(const void *model)
{
    nn_sequences source = pack(SOURCES), target = pack(TARGETS);
    return ag_cross_entropy(nn_model_predict(model, source, target, 1).logits, target.rows);
}

/* log P for one pair, [target, words]. */
static ag_tensor *predict(const nn_model *model, nn_sentence source, nn_sentence target)
{
    nn_sequences packed = nn_pack_sentences(1, &source);
    return ag_log_softmax(nn_model_predict(model, packed, nn_pack_sentences(1, &target), 1).logits,
                          1);
}

static bool same_rows(ag_tensor *a, ag_tensor *b, int start, int end)
{
    return nn_same_values(ag_slice(a, 0, start, end), ag_slice(b, 0, start, end));
}

/* A prediction may depend on the source and on the earlier tokens, and must. */
static bool check_what_it_sees(nn_report *report, const nn_model *model)
{
    ag_tape_reset();
    ag_tensor *usual = predict(model, SOURCES[1], TARGETS[2]);
    ag_tensor *changed =
        predict(model, SOURCES[1], (nn_sentence){(int[]){6, 5, 7, 5, NN_EOS}, LONGEST});
    if (same_rows(usual, changed, 0, 1) && !same_rows(usual, changed, 1, 2))
        return nn_wrong(report, "the decoder sees the very token that it must predict: the targets "
                                "are not shifted, or a mask lets in one step too many");
    if (!same_rows(usual, changed, 0, 1))
        return nn_wrong(report,
                        "the decoder sees its future: changing target token 1 changes a prediction "
                        "that comes before it. Its loss will fall and its translations be "
                        "nonsense. Check the causal mask, and any sum over time%s",
                        nn_hint_at_mixing().text);
    if (same_rows(usual, changed, 2, 3))
        return nn_wrong_unless(report, NN_IGNORES_INPUT,
                               "the prediction ignores the previous token: the logits come from "
                               "the state before the step, or the token is never read");
    if (same_rows(usual, changed, 3, 4))
        return nn_wrong_unless(report, NN_IGNORES_INPUT,
                               "the decoder remembers nothing before the previous token: `step` "
                               "must store its new state in decoding->state");
    if (nn_same_values(usual,
                       predict(model, (nn_sentence){(int[]){4, 4, 4, NN_EOS}, 4}, TARGETS[2])))
        return nn_wrong(
            report, "the prediction ignores the source: nothing of the encoder reaches the logits");
    return !nn_same_values(
               usual, predict(model, (nn_sentence){(int[]){7, 5, 6, NN_EOS}, 4}, TARGETS[2])) ||
           nn_wrong_unless(report, NN_IGNORES_INPUT,
                           "the model ignores the source's word order: its tokens carry no "
                           "positions, or only the last are read");
}

static bool check_attention(nn_report *report, nn_prediction prediction, nn_sequences target)
{
    if (!prediction.attention)
        return true;
    ag_tensor *weights = nn_unpack(nn_with_rows(target, prediction.attention));
    if (nn_largest(
            ag_slice(ag_slice(weights, 0, 0, 1), 2, SOURCES[0].length, ag_size(weights, 2))) != 0)
        return nn_wrong(report, "attention gives weight to the source's padding: the mask is "
                                "missing, or is another sentence's");
    return nn_sums_to_one(prediction.attention, 1) ||
           nn_unusual(report, NN_BREAKS_HABIT,
                      "the attention that the model reports does not sum to 1 over the source");
}

static bool check_batch(nn_report *report, const nn_model *model, int words)
{
    ag_tape_reset();
    nn_sequences source = pack(SOURCES), target = pack(TARGETS);
    nn_prediction together = nn_model_predict(model, source, target, 1);
    const nn_place_text hint = nn_hint_at_mixing();
    if (!check_attention(report, together, target))
        return false;
    ag_tensor *padded = nn_unpack(nn_with_rows(target, ag_log_softmax(together.logits, 1)));
    for (int i = 0; i < BATCH; i++) {
        ag_tensor *own =
            ag_slice(ag_squeeze(ag_slice(padded, 0, i, i + 1), 0), 0, 0, TARGETS[i].length);
        if (!nn_same_values(ag_slice(own, 1, 0, words),
                            ag_slice(predict(model, SOURCES[i], TARGETS[i]), 1, 0, words)))
            return nn_wrong(report,
                            "pair %d gets one prediction alone and another in a batch: padding is "
                            "not masked or is counted in a length, or sentences are mixed up%s",
                            i, hint.text);
    }
    return true;
}

/* Training may take all steps at once, and a search takes them one by one and reorders the rows. */
static bool check_steps(nn_report *report, const nn_model *model)
{
    ag_tape_reset();
    nn_sequences source = pack(SOURCES), target = pack(TARGETS);
    nn_prediction fast = nn_model_predict(model, source, target, 1),
                  slow = nn_model_predict(model, source, target, 1 - 1e-7);
    if (!nn_same_values(fast.logits, slow.logits))
        return nn_wrong(
            report,
            "all_steps, which trains, and step, which translates, give different logits from %s: "
            "check the causal mask, what a step keeps for the next, and its position",
            same_rows(fast.logits, slow.logits, 0, BATCH) ? "the second token on"
                                                          : "the first token on");
    if (fast.attention && slow.attention && !nn_same_values(fast.attention, slow.attention))
        return nn_wrong(report, "all_steps and step report different attention");

    nn_search_result results[BATCH];
    nn_search(model, BATCH, SOURCES, (nn_search_settings){.beam = 3, .max_length = 4}, results);
    bool agree = true;
    for (int i = 0; i < BATCH; i++) {
        for (int n = 0; n < results[i].count; n++) {
            const nn_hypothesis found = results[i].hypotheses[n];
            const ag_tensor *again =
                predict(model, SOURCES[i], (nn_sentence){found.ids, found.length});
            double sum = 0;
            for (int time = 0; time < found.length; time++)
                sum += ag_value(again, time * ag_size(again, 1) + found.ids[time]);
            agree &= fabs(sum - found.log_probability) < 1e-3;
        }
        nn_search_result_free(&results[i]);
    }
    return agree || nn_wrong(report, "a hypothesis of a beam scores differently on its own: its "
                                     "state did not follow it when the beam was "
                                     "reordered. All that changes belongs in decoding->state, and "
                                     "all else in decoding->memory, a row for each sentence");
}

static bool check_state_changes(nn_report *report, const nn_model *model)
{
    ag_tape_reset();
    nn_decoding decoding = model->encode(model, pack(SOURCES));
    const nn_bundle first = decoding.state;
    ag_enter("decoder");
    model->step(model, ag_ids(BATCH, (int[]){NN_SOS, NN_SOS, NN_SOS}), &decoding);
    model->step(model, ag_ids(BATCH, (int[]){4, 5, 6}), &decoding);
    ag_leave();
    for (int p = 0; p < NN_BUNDLE_SIZE; p++)
        if (first.part[p] && decoding.state.part[p] &&
            nn_same_values(first.part[p], decoding.state.part[p]))
            return nn_wrong_unless(report, NN_LEAVES_UNUSED,
                                   "part %d of the state, %s, is still %s after two steps: `step` "
                                   "stores the old value in decoding->state, not the new one",
                                   p, ag_shape_text(first.part[p]->shape).text,
                                   nn_largest(first.part[p]) == 0 ? "zeros" : "as it began");
    return true;
}

/* A new model knows nothing, so it should guess evenly. */
static bool check_start(nn_report *report, const nn_model *model, int words)
{
    ag_tape_reset();
    ag_tensor *logits = logits_of(model);
    const ag_tensor *last = logits->base;
    while (ag_made_by(last, "concat"))
        last = last->inputs[0]->base;
    if (ag_made_by(last, "softmax") || ag_made_by(last, "sigmoid") || ag_made_by(last, "tanh") ||
        ag_made_by(last, "relu"))
        return nn_wrong_unless(report, NN_BREAKS_HABIT,
                               "the logits come out of %s. The loss applies a softmax itself, and "
                               "needs scores without bounds",
                               nn_place_of(last).text);
    const double loss = ag_value(loss_of(model), 0), even = log(words);
    return fabs(loss - even) < 0.6 * even ||
           (loss > 2.5 * even ? nn_wrong_unless : nn_unusual)(
               report, NN_STARTS_UNEVEN,
               "the first loss is %.3g, where an even guess among %d words costs %.3g: "
               "the logits start as large as %.3g, so check the size of the weights and embeddings "
               "that make them",
               loss, words, even, nn_largest(logits));
}

static bool check_memorizing(nn_report *report, const nn_model *model)
{
    enum { MOST_STEPS = 400 };
    nn_optimizer adam = nn_adam(&model->parameters, 0.02);
    adam.max_norm = 1;
    nn_parameters_zero_gradients(&model->parameters);
    double loss = INFINITY;
    for (int step = 0; step < MOST_STEPS && !(loss < 0.1); step++) {
        ag_tape_reset();
        ag_tensor *mean = loss_of(model);
        loss = ag_value(mean, 0);
        ag_backward_lean(mean);
        nn_optimizer_step(&adam);
    }
    nn_optimizer_free(&adam);
    return loss < 0.1 ||
           nn_wrong_unless(
               report, NN_STARTS_UNEVEN,
               "the model cannot memorize %d short pairs: after %d steps of Adam the loss is %.3g. "
               "Something squashes the logits, or keeps the source or the earlier tokens from them",
               BATCH, MOST_STEPS, loss);
}

static bool check_dropout(nn_report *report, const nn_model *model, const nn_model_kind *kind,
                          double rate)
{
    ag_tape_reset();
    const ag_tensor *evaluated = logits_of(model);
    ag_set_mode(AG_TRAIN);
    bool drops = !nn_same_values(evaluated, logits_of(model));
    ag_set_mode(AG_EVALUATE);
    return drops || rate == 0 || !kind->uses || !strstr(kind->uses, "dropout") ||
           nn_wrong_unless(report, NN_LEAVES_UNUSED,
                           "the model takes --dropout, but training drops nothing");
}

static nn_computation on_a_fresh_tape(ag_function f, const nn_model *model)
{
    ag_tape_reset();
    return (nn_computation){f, model, NULL, &model->parameters};
}

bool nn_check_as_model(nn_report *report, const nn_model_kind *kind, nn_model_config config)
{
    ag_seed(1);
    nn_model *model = nn_model_new(kind, config, 0);
    const int words = config.target_vocabulary, width = ag_size(logits_of(model), 1);
    bool well = (width == words || model->copying ||
                 nn_wrong(report, "the logits have %d columns, but the target has %d words", width,
                          words)) &&
                nn_check_finite(report, on_a_fresh_tape(losses_of, model), "on a small batch") &&
                nn_check_modes(report, on_a_fresh_tape(logits_of, model)) &&
                nn_check_tape(report, on_a_fresh_tape(losses_of, model)) &&
                check_start(report, model, words) && check_state_changes(report, model) &&
                check_what_it_sees(report, model) && check_batch(report, model, words) &&
                nn_check_parameters(report, on_a_fresh_tape(losses_of, model)) &&
                check_steps(report, model) && check_dropout(report, model, kind, config.dropout) &&
                check_memorizing(report, model);
    ag_tape_reset();
    nn_model_free(model);
    return well;
}

nn_remark nn_check_model(const nn_model_kind *kind, nn_model_config config)
{
    nn_report report = nn_report_begin(kind->on_purpose);
    nn_check_as_model(&report, kind, config);
    return nn_report_end(&report);
}

nn_model_config nn_small_config(const nn_part_setting settings[])
{
    return (nn_model_config){.source_vocabulary = 11,
                             .target_vocabulary = 13,
                             .embed = nn_width_to_suit(settings, 16),
                             .hidden = nn_width_to_suit(settings, 24),
                             .layers = 2,
                             .cell = nn_cell_named("lstm"),
                             .score = nn_score_named("general"),
                             .bidirectional = true,
                             .dropout = 0.1,
                             .heads = 2,
                             .window = 2};
}

ag_tensor *nn_model_outcome(const nn_model_kind *kind, nn_model_config config)
{
    int ids[40];
    for (int i = 0; i < 40; i++)
        ids[i] = 4 + i * i % 7 % 4;
    nn_model *model = nn_model_new(kind, config, 0);
    ag_tensor *outcome = predict(model, (nn_sentence){ids, 40}, (nn_sentence){ids, 20});
    outcome = ag_add(ag_scale(outcome, 1e6), ag_scalar(nn_parameters_size(&model->parameters)));
    nn_model_free(model);
    return outcome;
}

static nn_model_config config_for(const nn_model_kind *kind)
{
    nn_model_config config = nn_small_config(kind->settings);
    if (kind->objection && kind->objection(&config)) /* perhaps it wants equal widths */
        config.embed = config.hidden;
    return config;
}

static ag_tensor *outcome(const void *kind)
{
    return nn_model_outcome(kind, config_for(kind));
}

/* Where the architecture can tie its output layer, it is checked both ways. */
nn_remark nn_check_architecture(const nn_model_kind *kind)
{
    nn_report report = nn_report_begin(kind->on_purpose);
    nn_model_config config = config_for(kind);
    bool well = nn_check_as_model(&report, kind, config);
    config.tie = true;
    config.layers = 1;
    if (well && kind->uses && strstr(kind->uses, "tie") &&
        !(kind->objection && kind->objection(&config)))
        well = nn_check_as_model(&report, kind, config);
    if (well)
        NN_CHECK_SETTINGS(&report, kind, outcome);
    return nn_report_end(&report);
}
