#include "nn/text/names.h"

#include <string.h>

#include "nn/text/normalize.h"

/* Each entry lists the words with one meaning: the source, the target, then the languages. */
static const char WORDS[] =
    "source src input original 原文 源文 源语言 源語言 输入|"
    "target tgt trg output translation translated reference 译文 譯文 目标文 目标语言 目標語言 "
    "翻译 翻譯 输出|"
    "zh zho chi cmn cn chinese mandarin simplified traditional 中文 汉语 漢語 简体 简体中文 繁体 "
    "繁體 繁体中文 繁體中文 中国語|"
    "en eng english 英文 英语 英語 영어 английский englisch anglais inglés อังกฤษ|"
    "ja jp jpn japanese 日本語 日语 日文|ko kr kor korean 한국어 韩语|th tha thai ไทย|"
    "ru rus russian русский 俄语|de deu ger german deutsch 德语|fr fra fre french français 法语|"
    "es spa spanish español|pt por portuguese português|it ita italian italiano|nl nld dutch|"
    "yue cantonese 粤语 粵語|vi vie vietnamese|ar ara arabic|hi hin hindi|tr tur turkish|"
    "pl pol polish|uk ukr ukrainian|cs ces czech|ro ron romanian|sv swe swedish|fi fin finnish|"
    "hu hun hungarian|el ell greek|heb hebrew|fa fas persian|ind indonesian|bn ben bengali|"
    "ur urd urdu|ta tam tamil|te tel telugu|mr mar marathi|sw swa swahili|da dan danish|"
    "nb nob norwegian|ms msa malay|tl tgl tagalog|ne nep nepali|bg bul bulgarian|lat latin|"
    "front|back"; /* of a flash card: two languages, in no known direction */

/* Words that may stand beside those, and change nothing. */
static const char *const FILLERS[] = {
    "text", "texts", "sentence", "sentences", "phrase", "word", "words", "us",   "gb", "tw",
    "hk",   "br",    "hans",     "hant",      "latn",   "cyrl", "jpan",  "hang", NULL};

static int word_meaning(const char *word)
{
    int meaning = 0;
    for (const char *at = WORDS; *at;) {
        size_t length = strcspn(at, " |");
        if (length == strlen(word) && strncmp(at, word, length) == 0)
            return meaning;
        meaning += at[length] == '|';
        at += length + (at[length] != '\0');
    }
    return NN_NAMES_NOTHING;
}

static char *plain_name(const char *name)
{
    g_autofree char *normalized = nn_normalize(name);
    return nn_lowercase(normalized);
}

int nn_name_meaning(const char *name)
{
    g_autofree char *plain = plain_name(name);
    g_auto(GStrv) words = nn_split_on_spaces(g_strdelimit(plain, "_-()#/", ' '));
    int meaning = NN_NAMES_NOTHING;
    for (char **word = words; *word; word++) {
        if (g_strv_contains(FILLERS, *word))
            continue;
        int next = word_meaning(*word);
        if (next == NN_NAMES_NOTHING) /* "src_prompt" is not the source */
            return next;
        if (meaning == NN_NAMES_NOTHING || next < NN_NAMES_LANGUAGE) /* "English (source)" is */
            meaning = next;
    }
    /* Beside "translation", a column called just "text" is what was translated. */
    bool just_text = g_str_equal(plain, "text") || g_str_equal(plain, "sentence");
    return just_text ? NN_NAMES_SOURCE : meaning;
}

int nn_names_agree(const char *first, const char *second)
{
    g_autofree char *one = plain_name(first);
    g_autofree char *other = plain_name(second);
    if (*one && g_str_equal(one, other))
        return 2;
    return nn_name_meaning(one) != NN_NAMES_NOTHING &&
           nn_name_meaning(one) == nn_name_meaning(other);
}
