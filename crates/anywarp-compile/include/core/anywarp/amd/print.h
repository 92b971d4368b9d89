// PTX's `vprintf`, whose format is read as the kernel runs. ROCm's library sends the host a message of
// strings and words, in which a string stands for each `%s`.
#pragma once

#include <anywarp/base.h>

extern "C" {
long __ockl_printf_begin(long version);
long __ockl_printf_append_string_n(long message, const char* text, long bytes, int is_last);
long __ockl_printf_append_args(long message, int count, long, long, long, long, long, long, long,
                               int is_last);
}

namespace __anywarp::amd {

// Reads a format's arguments, which lie one after the other, each aligned to its size.
class print_arguments {
    const char* format;
    u64 next;
    bool is_in_conversion = false, is_long = false;

    static ANYWARP_FN bool is_any(char letter, const char* letters) {
        while (*letters && *letters != letter) letters++;
        return *letters;
    }
    template <class T> ANYWARP_FN bool take(bool is_text = false) {
        next = (next + sizeof(T) - 1) / sizeof(T) * sizeof(T) + sizeof(T);
        value = reinterpret_cast<const T*>(next)[-1], is_string = is_text;
        return true;
    }

public:
    long value = 0;
    bool is_string = false;

    ANYWARP_FN print_arguments(const char* format, u64 first) : format(format), next(first) {}

    // Reads another, if there is one.
    bool advance() {
        while (*format) {
            char letter = *format++;
            if (!is_in_conversion) {
                is_in_conversion = letter == '%', is_long = false;
            } else if (letter == '*') {
                return take<int>();
            } else if (is_any(letter, "-+ #0123456789.hlLzjt")) {
                is_long |= is_any(letter, "lLzjt");
            } else {
                is_in_conversion = false;
                if (is_any(letter, "diouxXc")) return is_long ? take<long>() : take<int>();
                if (is_any(letter, "speEfFgGaA")) return take<long>(letter == 's');
            }
        }
        return false;
    }
};

ANYWARP_FN long append_string(long message, const char* text, bool is_last) {
    long bytes = 0;
    while (text && text[bytes++]) {
    }
    return __ockl_printf_append_string_n(message, text, bytes, is_last);
}

// Returns how many arguments there were, as NVIDIA's does.
inline __attribute__((noinline)) int print(const char* format, u64 first) {
    print_arguments arguments(format, first);
    bool has_more = arguments.advance();
    long message = append_string(__ockl_printf_begin(0), format, !has_more);
    int count = 0;
    for (; has_more; count++) {
        print_arguments own = arguments;
        has_more = arguments.advance();
        message = own.is_string
                      ? append_string(message, reinterpret_cast<const char*>(own.value), !has_more)
                      : __ockl_printf_append_args(message, 1, own.value, 0, 0, 0, 0, 0, 0, !has_more);
    }
    return count;
}

} // namespace __anywarp::amd
