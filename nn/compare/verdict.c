#include "nn/compare/verdict.h"

#include <glib.h>
#include <math.h>

const char *const nn_outcome_names[] = {"too close to tell", "better", "worse",
                                        "one seed cannot tell"};

static void count_seeds_needed(nn_verdict *verdict, double risk)
{
    const double gaps[] = {fabs(verdict->gap.value), 0.5, 1, 2, 3, 5, 10, 20, 50};
    const int now = MIN(verdict->gap.seeds[0], verdict->gap.seeds[verdict->gap.groups - 1]);
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++) {
        int seeds = gaps[i] < gaps[0] ? 0 : nn_seeds_to_tell(verdict->gap, gaps[i], risk);
        if (seeds) {
            verdict->seeds_needed = MAX(seeds, i == 0 ? now + 1 : now);
            verdict->gap_told = gaps[i];
            return;
        }
    }
}

/* Try twenty changes that do nothing, and one will look good. So the comparisons share the risk
 * among them (Bonferroni's rule). */
nn_verdict nn_judge(nn_estimate gap, int comparisons)
{
    const double risk = 0.05 / comparisons;
    nn_verdict verdict = {.gap = gap, .margin = nn_margin(gap, risk), .outcome = NN_TOO_CLOSE};
    if (fabs(gap.value) <= verdict.margin)
        count_seeds_needed(&verdict, risk);
    else if (!gap.counts_seeds)
        verdict.outcome = NN_ONE_SEED;
    else
        verdict.outcome = gap.value > 0 ? NN_BETTER : NN_WORSE;
    return verdict;
}

static void add_advice(GString *text, const nn_verdict *verdict)
{
    const nn_estimate *gap = &verdict->gap;
    if (gap->sentences < NN_FEWEST_SENTENCES)
        g_string_append_printf(text, " A verdict needs at least %d test sentences.",
                               NN_FEWEST_SENTENCES);
    else if (!gap->counts_seeds)
        g_string_append(text, " That counts only the sentences: a variant with one seed does not "
                              "show how much the seed matters. Start with 3 seeds of each.");
    else if (verdict->seeds_needed && verdict->gap_told == fabs(gap->value))
        g_string_append_printf(text, " If that gap is real, about %d seeds of each would tell.",
                               verdict->seeds_needed);
    else
        g_string_append_printf(text,
                               " Even %d seeds would not tell so small a gap on %d sentences.",
                               NN_MOST_SEEDS, gap->sentences);
    if (verdict->gap_told > fabs(gap->value))
        g_string_append_printf(text, " About %d seeds of each would tell a gap of %g.",
                               verdict->seeds_needed, verdict->gap_told);
}

char *nn_verdict_describe(const nn_verdict *verdict, const char *variant, const char *baseline,
                          const char *unit)
{
    const double gap = verdict->gap.value;
    const char *direction = gap > 0 ? "better" : "worse";
    GString *text = g_string_new(NULL);
    if (verdict->outcome == NN_TOO_CLOSE)
        g_string_printf(text, "%s against %s is too close to tell", variant, baseline);
    else if (verdict->outcome == NN_ONE_SEED)
        g_string_printf(text,
                        "%s translates %s than %s, but one seed cannot tell whether its "
                        "settings are why",
                        variant, direction, baseline);
    else
        g_string_printf(text, "%s is %s than %s", variant, direction, baseline);
    /* Which side of 0 an end lies on must not be rounded away. */
    const double low = gap - verdict->margin, high = gap + verdict->margin;
    const int places = fmin(fabs(gap), fmin(fabs(low), fabs(high))) < 0.05 ? 2 : 1;
    g_string_append_printf(text, ": %s %+.*f", unit, places, gap);
    if (isfinite(verdict->margin))
        g_string_append_printf(text, " (%+.*f to %+.*f)", places, low, places, high);
    g_string_append_c(text, '.');
    if (verdict->outcome == NN_TOO_CLOSE || verdict->outcome == NN_ONE_SEED)
        add_advice(text, verdict);
    return g_string_free(text, FALSE);
}
