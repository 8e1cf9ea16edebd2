/* Lesson 7: the bottleneck.
 *
 * However long the source is, the decoder gets one vector of a fixed size. This lesson adds no
 * layer. It measures what that costs, so that we know what the next one has to fix. */
#include "examples/course/translation.h"
#include "nn/nn.h"

enum { NARROW = 64, WIDE = 128 };

static nn_translator *with_state_of(int hidden)
{
    spread_lengths_evenly(); /* so that long sentences cannot fail for being rare */
    nn_settings settings = lesson_settings();
    settings.hidden = hidden;
    settings.bidirectional = true; /* half of the state reads from the right */
    return new_translator(settings);
}

/* ---- Quality against length ---- */

static void longer_is_worse(void)
{
    g_autoptr(nn_translator) narrow = with_state_of(NARROW);
    g_autoptr(nn_translator) wide = with_state_of(WIDE);
    train(narrow, "narrow");
    train(wide, "wide");
    g_autoptr(nn_evaluation) small = nn_evaluate(narrow, test_pairs(), nn_search_with_beam(1));
    g_autoptr(nn_evaluation) large = nn_evaluate(wide, test_pairs(), nn_search_with_beam(1));
    draw_bleu_by_length("by_length", (const char *[]){"a state of 64", "a state of 128"},
                        (nn_evaluation *[]){small, large}, 2);

    enum { SHORT = 1, LONG = 4 }; /* the bands of 6 to 10 tokens, and of 21 to 30 */
    claim(large->bleu > small->bleu, "A wider state helps: BLEU %.1f against %.1f.", large->bleu,
          small->bleu);
    claim(large->by_length[LONG].bleu < 0.7 * large->by_length[SHORT].bleu,
          "Its BLEU still falls, from %.1f on short sentences to %.1f on long ones.",
          large->by_length[SHORT].bleu, large->by_length[LONG].bleu);
}

/* ---- How much gets through? ---- */

static nn_decoding (*seeing_encode)(const nn_model *model, nn_sequences source);

/* An encoder that is shown an empty sentence, whatever the source was. */
static nn_decoding blind_encode(const nn_model *model, nn_sequences source)
{
    static const int nothing[] = {NN_EOS};
    nn_sentence *empty = ag_scratch(source.packing->batch * sizeof *empty);
    for (int i = 0; i < source.packing->batch; i++)
        empty[i] = (nn_sentence){nothing, 1};
    return seeing_encode(model, nn_pack_sentences(source.packing->batch, empty));
}

/* -log2 p(target | source): how many yes-or-no hints the model needs to get it exactly right. */
static double bits_missing(const nn_translator *translator, const nn_example *pair)
{
    ag_tape_reset();
    ag_tensor *loss = nn_model_loss(translator->model, nn_pack_sentences(1, &pair->source),
                                    nn_pack_sentences(1, &pair->target));
    return ag_value(loss, 0) * pair->target.length / log(2);
}

static void bits_through_the_neck(void)
{
    g_autoptr(nn_translator) blind = with_state_of(64);
    seeing_encode = blind->model->encode;
    blind->model->encode = blind_encode;
    train(blind, "blind");
    g_autoptr(nn_translator) wide = load("wide");

    /* What the blind model lacks is what the source has to tell. What the other lacks was lost. */
    enum { BANDS = 5 };
    float length[BANDS] = {0}, needed[BANDS] = {0}, carried[BANDS] = {0}, count[BANDS] = {0};
    g_autoptr(nn_dataset) test = nn_dataset_new(wide, test_pairs(), 7 * BANDS - 1);
    for (const nn_example *pair = test->examples; pair < test->examples + test->count; pair++) {
        int tokens = pair->target.length - 1, band = tokens / 7;
        double without_source = bits_missing(blind, pair);
        count[band]++;
        length[band] += tokens;
        needed[band] += without_source;
        carried[band] += without_source - bits_missing(wide, pair);
    }
    int last = 1; /* of the bands that have some sentences */
    for (int band = 0; band < BANDS; band++) {
        last = count[band] >= 5 ? MAX(band, last) : last;
        length[band] /= count[band];
        needed[band] /= count[band];
        carried[band] /= count[band];
    }
    const nn_chart_series series[] = {{"needed", needed, length, BANDS},
                                      {"carried by the state", carried, length, BANDS}};
    nn_chart chart = {"What the source has to tell", "tokens in the reference", "bits", series,
                      .series_count = COUNT(series)};
    draw_charts("bits", &chart, 1);
    float more_needed = needed[last] - needed[1];
    float more_carried = carried[last] - carried[1];
    claim(more_carried < more_needed / 3,
          "From %.0f tokens to %.0f, a sentence needs %.0f bits more. The state carries %.0f more.",
          length[1], length[last], more_needed, more_carried);
}

/* ---- Mistakes of word order ---- */

/* Where `token` stands in `text`, or -1 unless it stands there exactly once. */
static int only_place(const char *token, char **text)
{
    int place = -1, count = 0;
    for (int i = 0; text[i]; i++)
        if (g_str_equal(text[i], token)) {
            place = i;
            count++;
        }
    return count == 1 ? place : -1;
}

/* Looks for two words that both texts have once, but in opposite orders. */
static bool find_crossing(char **said, char **wanted, const char *crossed[2])
{
    int furthest = -1;
    for (int i = 0; said[i]; i++) {
        int place = only_place(said[i], said) < 0 ? -1 : only_place(said[i], wanted);
        if (place >= 0 && place < furthest) {
            crossed[0] = wanted[place];
            crossed[1] = wanted[furthest];
            return true;
        }
        furthest = MAX(furthest, place);
    }
    return false;
}

static void word_order(void)
{
    spread_lengths_evenly();
    g_autoptr(nn_translator) wide = load("wide");
    g_autoptr(nn_evaluation) result = nn_evaluate(wide, test_pairs(), nn_search_with_beam(1));
    int sentences[2] = {0}, disordered[2] = {0}, shown = 0; /* short ones, and long */
    for (int i = 0; i < result->items->count; i++) {
        const nn_item *item = &result->items->items[i];
        g_auto(GStrv) said = nn_bleu_tokenize(result->translations[i], result->bleu_settings);
        g_auto(GStrv) wanted = nn_bleu_tokenize(item->references[0], result->bleu_settings);
        const char *crossed[2];
        bool is_long = g_strv_length(wanted) > 12, wrong = find_crossing(said, wanted, crossed);
        sentences[is_long]++;
        disordered[is_long] += wrong;
        bool easy_to_see = wrong && g_strv_length(wanted) <= 22 && strlen(crossed[0]) > 4 &&
                           strlen(crossed[1]) > 4;
        if (easy_to_see && shown++ < 3) {
            printf("\"%s\" should come before \"%s\":\n", crossed[0], crossed[1]);
            show_translation(wide, item->source, item->references[0]);
        }
    }
    double when_short = (double)disordered[0] / MAX(sentences[0], 1);
    double when_long = (double)disordered[1] / MAX(sentences[1], 1);
    claim(when_long > 0.2 && when_long > 2 * when_short,
          "Right words stand in the wrong order in %.0f%% of translations of up to 12 tokens,\n"
          "  and in %.0f%% of longer ones.",
          100 * when_short, 100 * when_long);
}

int main(int argc, char **argv)
{
    const lesson_part parts[] = {PART(longer_is_worse), PART(bits_through_the_neck),
                                 PART(word_order)};
    return lesson_run(argc, argv, parts, COUNT(parts));
}
