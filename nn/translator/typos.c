#include "nn/translator/typos.h"

#include <string.h>

enum { LEAVE_OUT, ADD, REPLACE, SWAP, KINDS_OF_TYPO };
/* More than people make, so that copying cannot get by. */
enum { MOST_IN_A_WORD = 3, LETTERS_FOR_ONE_MORE = 16 };

nn_sentence nn_mistype(const nn_translator *translator, nn_sentence target, ag_random *random)
{
    const nn_vocab *letters = translator->vocab[NN_SOURCE];
    const int typos =
        1 + ag_random_below(random, MOST_IN_A_WORD + target.length / LETTERS_FOR_ONE_MORE);
    int *ids = g_new(int, target.length + typos), length = target.length - 1; /* without <eos> */
    for (int i = 0; i < length; i++)
        ids[i] = nn_vocab_id(letters, nn_vocab_token(translator->vocab[NN_TARGET], target.ids[i]));

    for (int i = 0; i < typos && length > 1; i++) {
        const int kind = ag_random_below(random, KINDS_OF_TYPO);
        const int at = ag_random_below(random, length + (kind == ADD) - (kind == SWAP));
        const int letter = NN_UNK + ag_random_below(random, nn_vocab_size(letters) - NN_UNK);
        if (kind == LEAVE_OUT) {
            memmove(ids + at, ids + at + 1, (--length - at) * sizeof *ids);
        } else if (kind == SWAP) {
            const int first = ids[at];
            ids[at] = ids[at + 1];
            ids[at + 1] = first;
        } else {
            if (kind == ADD)
                memmove(ids + at + 1, ids + at, (length++ - at) * sizeof *ids);
            ids[at] = letter;
        }
    }
    ids[length] = NN_EOS;
    return (nn_sentence){ids, length + 1};
}
