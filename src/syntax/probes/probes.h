/* It includes no header, since the student's own names may clash with one. */
#ifdef __cplusplus
extern "C"
#endif
long whymark_write(int, const void *, unsigned long) __asm__("write");

/* Inlining and optimising these would triple the time that the compiler takes. */
#ifdef __clang__
#define WHYMARK_HELPER __attribute__((noinline, unused, optnone)) static
#else
#define WHYMARK_HELPER __attribute__((noinline, unused, optimize("O0"))) static
#endif

typedef struct { char bytes[160]; int length; } whymark_text;

#define whymark_add(text, ...) \
    ((text)->length < 100 ? (text)->length += __builtin_snprintf((text)->bytes + (text)->length, 50, __VA_ARGS__) : 0)

WHYMARK_HELPER whymark_text whymark_begin(int probe) {
    whymark_text text = {{0}, 0};
    whymark_add(&text, "@@whymark %d=", probe);
    return text;
}

WHYMARK_HELPER void whymark_send(whymark_text *text) {
    static int events;
    text->bytes[text->length++] = '\n';
    whymark_write(2, text->bytes, text->length);
    if (++events >= 6000) __builtin__Exit(0);
}

WHYMARK_HELPER void whymark_e(int probe) {
    whymark_text text = whymark_begin(probe);
    whymark_send(&text);
}

WHYMARK_HELPER int whymark_truth(int probe, int is_true) {
    whymark_text text = whymark_begin(probe);
    whymark_add(&text, "%d", is_true);
    whymark_send(&text);
    return is_true;
}
#define whymark_c(probe, ...) whymark_truth(probe, !!(__VA_ARGS__))

WHYMARK_HELPER void whymark_letter(whymark_text *text, int c) {
    whymark_add(text, c == '\n' ? "\\n" : c == 0 ? "\\0" : c < ' ' || c > '~' ? "\\x%02x" : "%c", c & 255);
}

WHYMARK_HELPER void whymark_char(whymark_text *text, int c) {
    if (c < 0 || c > '~') {
        whymark_add(text, "%d", c);
        return;
    }
    whymark_add(text, "'");
    whymark_letter(text, c);
    whymark_add(text, "'");
}

/* It may have no end, so only its start is read. */
WHYMARK_HELPER void whymark_string(whymark_text *text, const void *start) {
    const char *string = (const char *)start;
    if ((unsigned long)string < 4096) return;
    whymark_add(text, "\"");
    for (int at = 0; at < 30 && string[at]; at++) whymark_letter(text, string[at]);
    whymark_add(text, "\"");
}

WHYMARK_HELPER void whymark_signed(whymark_text *text, long long n) { whymark_add(text, "%lld", n); }
WHYMARK_HELPER void whymark_unsigned(whymark_text *text, unsigned long long n) { whymark_add(text, "%llu", n); }
WHYMARK_HELPER void whymark_real(whymark_text *text, double n) { whymark_add(text, "%.7g", n); }
WHYMARK_HELPER void whymark_nothing(whymark_text *text, ...) { (void)text; }

#ifndef __cplusplus
#define whymark_v(probe, ...) __extension__({ \
    __auto_type whymark_value##probe = (__VA_ARGS__); \
    whymark_text whymark_line = whymark_begin(probe); \
    _Generic(whymark_value##probe, char: whymark_char, signed char: whymark_char, unsigned char: whymark_char, \
        _Bool: whymark_signed, short: whymark_signed, int: whymark_signed, long: whymark_signed, \
        long long: whymark_signed, unsigned: whymark_unsigned, unsigned long: whymark_unsigned, \
        unsigned long long: whymark_unsigned, float: whymark_real, double: whymark_real, \
        char *: whymark_string, const char *: whymark_string, unsigned char *: whymark_string, \
        default: whymark_nothing)(&whymark_line, whymark_value##probe); \
    whymark_send(&whymark_line); \
    whymark_value##probe; })
#else
/* Of the overloads that fit, the one with the most derived rank is taken. */
struct whymark_any {};
struct whymark_list : whymark_any {};
struct whymark_exact : whymark_list {};

template <class T> static void whymark_show(whymark_text *, const T *, whymark_any) {}
#define WHYMARK_SHOW(type, function) \
    WHYMARK_HELPER void whymark_show(whymark_text *text, type const *value, whymark_exact) { function(text, *value); }
WHYMARK_SHOW(char, whymark_char)
WHYMARK_SHOW(bool, whymark_signed)
WHYMARK_SHOW(int, whymark_signed)
WHYMARK_SHOW(long, whymark_signed)
WHYMARK_SHOW(long long, whymark_signed)
WHYMARK_SHOW(unsigned, whymark_unsigned)
WHYMARK_SHOW(unsigned long, whymark_unsigned)
WHYMARK_SHOW(float, whymark_real)
WHYMARK_SHOW(double, whymark_real)

template <class T>
static auto whymark_show(whymark_text *text, const T *value, whymark_exact) -> decltype(value->c_str(), void()) {
    whymark_string(text, value->c_str());
}

template <class T>
static auto whymark_show(whymark_text *text, const T *items, whymark_list) -> decltype(items->data()[0] + 1, items->capacity(), void()) {
    whymark_add(text, "[");
    for (unsigned long at = 0; at < items->size() && at < 40; at++) {
        if (at) whymark_add(text, ", ");
        whymark_show(text, items->data() + at, whymark_exact());
    }
    whymark_add(text, "]");
}

template <class T> static T &&whymark_v(int probe, T &&value) {
    whymark_text text = whymark_begin(probe);
    whymark_show(&text, __builtin_addressof(value), whymark_exact());
    whymark_send(&text);
    return static_cast<T &&>(value);
}
#endif
