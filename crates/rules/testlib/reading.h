// Reads the input strictly, as testlib does in a validator. Given a tape, each read first writes
// what it is about to read.

#ifndef BANRYE_READING_H
#define BANRYE_READING_H

#include <cmath>
#include <csignal>
#include <cstdarg>
#include <iostream>
#include <string>
#include <vector>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#ifndef BANRYE_PATTERN_H
#include "pattern.h"
#endif

// A function that tells its callers apart must keep a frame of its own.
#define BANRYE_READER __attribute__((noinline))
#define BANRYE_CALL(name) (banrye::Call{__builtin_return_address(0), name})

namespace banrye {

// testlib's exit statuses.
enum Status { OUT_OF_RANGE = 1, MALFORMED = 2, FAILED = 3 };
// The checks that have no call of their own.
enum : Word { CRASHED = -1, REFUSED = -2 };
enum : Word { MOST_OBSERVED_BYTES = 1 << 18, MOST_TOKEN_BYTES = 32 << 20 };
enum Extent { TOKEN, WHOLE_LINE, CHARACTER };

// How much of the text has been read.
static Word position;
static bool is_drawing, is_observing, has_read_eof;
// Whether the text ends in a token, which anything but a blank would lengthen.
static bool is_token_open;

struct Name {
    const char* text;
    Name(const char* name = "") : text(name) {}
    Name(const std::string& name) : text(name.c_str()) {}
};

// A reading call. The place is an offset in the program, so it is the same in every run.
struct Call {
    const void* caller;
    const char* name;
    Word place() const { return reinterpret_cast<Word>(caller) - reinterpret_cast<Word>(MAGIC); }
};

inline std::string formatted(const char* format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int size = std::vsnprintf(nullptr, 0, format, again);
    va_end(again);
    std::string result(size_t(size > 0 ? size : 0), ' ');
    (void)std::vsnprintf(&result[0], result.size() + 1, format, arguments);
    return result;
}

[[noreturn]] inline void refuse_with(int status, const char* format, va_list arguments) {
    if (tape.is_loaded) {
        note_failure(REFUSED);
        stop(STOPPED);
    }
    Word line = 1;
    for (Word at = 0; at + 1 < position; at++) line += text.data[at] == '\n';
    (void)std::vfprintf(stderr, format, arguments);
    (void)std::fprintf(stderr, " (line %ld)\n", long(line));
    (void)std::fflush(nullptr);
    std::_Exit(status);
}

[[noreturn]] inline void refuse(int status, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    refuse_with(status, format, arguments);
}

inline void on_crash(int) {
    note_failure(CRASHED);
    stop(STOPPED);
}

inline void on_exit() {
    if (!tape.is_loaded && !has_read_eof) refuse(FAILED, "the validator must end with readEof");
    if (!tape.is_loaded) return;
    if (has_read_eof)
        tape.outcome = FINISHED;
    else
        note_failure(REFUSED);
    report();
}

// Whether the next read must write its text first.
#define BANRYE_WRITES (banrye::is_drawing && banrye::position == banrye::text.size)

// Without a tape, nothing is taken from standard input before it is read, since the validator may
// read that by other means too. testlib takes the byte 255 for the end.
inline int peek() {
    if (position < text.size) return static_cast<unsigned char>(text.data[position]);
    return tape.is_loaded ? 255 : std::ungetc(std::getc(stdin), stdin) & 255;
}

// Takes standard input up to a blank, or up to the line's end.
inline void fetch(Extent extent) {
    if (tape.is_loaded) return;
    int code;
    while ((code = std::getc(stdin)) != EOF && code != '\n' && (code != ' ' || extent != TOKEN)) {
        *text.room(1) = char(code);
        text.size++;
    }
    (void)std::ungetc(code, stdin);
}

// Passes over what `peek` gives.
inline void advance() {
    int code = position < text.size || tape.is_loaded ? EOF : std::getc(stdin);
    if (code != EOF) {
        *text.room(1) = char(code);
        text.size++;
    }
    position += position < text.size;
}

inline bool is_blank(int code) {
    return code == ' ' || code == '\n' || code == '\r' || code == '\t';
}

inline Column* site_of(const Call& call, Role role) {
    // One call in a helper function may serve several names. Digits are often an index.
    Unsigned hash = 0;
    for (const char* at = call.name; *at; at++)
        if (*at < '0' || *at > '9') hash = hash * 31 + static_cast<unsigned char>(*at);
    Column* site = column_with(Word((Unsigned(call.place()) ^ hash << 24) & 0xFFFFFFFFFFFFULL));
    if (!site->name.data) {
        site->role = role;
        site->name.room(0);
        site->name.add(call.name, Word(std::strlen(call.name)));
    }
    if (is_observing && role != END && (!position || text.data[position - 1] == '\n'))
        tape.last_line_site = site - tape.columns;
    // An input that no count governs ends after some rounds, at its end or with a sentinel.
    if ((site->ending || role == END) && BANRYE_WRITES) {
        Column* rounds = part_of(site, 0, ROUNDS);
        if (site->calls >= (rounds->calls ? rounds->last : pick(rounds, 1, INT_MAX))) {
            if (site->ending) text.add(site->ending, Word(std::strlen(site->ending)));
            is_drawing = false;
        }
        tape.is_irregular = true;
    }
    if (role != NUMBER) site->calls++;
    return site;
}

inline void violate(const Column* site, const char* name, const std::string& value,
                    const char* how) {
    if (site) return survive_failure(site->key);
    refuse(OUT_OF_RANGE, "%s is \"%.64s\", which %s", *name ? name : "a value", value.c_str(), how);
}

inline void expect(char wanted) {
    if (BANRYE_WRITES) {
        if (wanted == '\n')
            tape.lines++;
        else if (wanted != ' ' && is_token_open)
            tape.is_irregular = true;
        is_token_open = false;
        if (text.size > 64 * tape.limit) stop(OVERFLOWED);
        *text.room(1) = wanted;
        text.size++;
        position++;
        return;
    }
    bool is_there = peek() == (wanted & 255);
    advance();
    if (is_there) return;
    if (wanted == '\n') refuse(MALFORMED, "the line should end here");
    refuse(MALFORMED, "'%c' should come here", wanted);
}

inline std::string take_token() {
    fetch(TOKEN);
    const char *first = text.data + position, *at = first, *end = text.data + text.size;
    while (at < end && *at != ' ' && *at != '\n' && *at != '\t' && *at != '\r' && *at != char(255))
        at++;
    position += at - first;
    if (at == first || at - first > MOST_TOKEN_BYTES) {
        bool has_ended = peek() == 255;
        advance();
        refuse(MALFORMED, has_ended ? "the input ends too soon" : "a token should come here");
    }
    return std::string(first, size_t(at - first));
}

// Up to the line's end. Like testlib, it drops a carriage return that does not belong to that.
inline std::string take_line() {
    fetch(WHOLE_LINE);
    std::string line;
    for (;;) {
        const char *first = text.data + position, *at = first, *end = text.data + text.size;
        while (at < end && *at != '\n' && *at != '\r' && *at != char(255)) at++;
        line.append(first, size_t(at - first));
        position += at - first;
        if (end - at < 2 || *at != '\r' || at[1] == '\n') return line;
        line += at[1];
        position += 2;
    }
}

inline std::string take_character() {
    std::string letter(1, char(peek()));
    advance();
    return letter;
}

inline void begin_token() {
    if (is_token_open) tape.is_irregular = true;
    is_token_open = true;
}

inline void write_number(Unsigned magnitude, bool is_negative) {
    if (!tape.prints) return;
    char digits[24], *end = digits + sizeof digits, *at = end;
    do {
        Unsigned rest = magnitude / 10;
        *--at = char('0' + magnitude - rest * 10);
        magnitude = rest;
    } while (magnitude);
    if (is_negative) *--at = '-';
    std::memcpy(text.room(sizeof digits), at, size_t(end - at));
    position = text.size += end - at;
}

// The digits of an integer in its one proper spelling.
inline Unsigned magnitude_of(const std::string& token, bool is_negative, Unsigned most) {
    const char *digits = token.c_str() + is_negative, *end = token.c_str() + token.size();
    bool is_proper = digits < end && (*digits != '0' || token.size() == 1);
    Unsigned magnitude = 0;
    for (const char* at = digits; is_proper && at < end; at++) {
        Unsigned digit = Unsigned(*at - '0');
        is_proper = digit < 10 && magnitude <= (most - digit) / 10;
        magnitude = magnitude * 10 + digit;
    }
    if (!is_proper)
        refuse(MALFORMED, "\"%.64s\" is not an integer of the right size", token.c_str());
    return magnitude;
}

inline Word integer_of(const std::string& token) {
    bool is_negative = token.c_str()[0] == '-';
    Unsigned magnitude = magnitude_of(token, is_negative, Unsigned(LLONG_MAX) + is_negative);
    return Word(is_negative ? 0 - magnitude : magnitude);
}

inline void out_of_range(Column* site, const Call& call, const std::string& token, Word low,
                         Word high) {
    std::string range = "is outside " + std::to_string(low) + ".." + std::to_string(high);
    violate(site, call.name, token, range.c_str());
}

inline Word read_integer(const Call& call, Word low, Word high) {
    Column* site = tape.is_loaded ? site_of(call, NUMBER) : nullptr;
    if (site && BANRYE_WRITES) {
        if (low > high) survive_failure(site->key);
        Word value = pick(site, low, low > high ? low : high);
        note_read(site, INTEGERS, value, low, high);
        begin_token();
        write_number(value < 0 ? 0 - Unsigned(value) : Unsigned(value), value < 0);
        return value;
    }
    std::string token = take_token();
    Word value = integer_of(token);
    note_read(site, INTEGERS, value, low, high);
    if (value < low || value > high) out_of_range(site, call, token, low, high);
    return value;
}

inline Unsigned read_unsigned(const Call& call, Unsigned low, Unsigned high) {
    if (low <= LLONG_MAX && high <= LLONG_MAX)
        return Unsigned(read_integer(call, Word(low), Word(high)));
    Column* site = tape.is_loaded ? site_of(call, NUMBER) : nullptr;
    if (site && low <= high && BANRYE_WRITES) {
        // The tape's words are signed, so the range moves down by half.
        const Unsigned half = 1ULL << 63;
        Unsigned value = Unsigned(pick(site, Word(low ^ half), Word(high ^ half))) ^ half;
        note_decimal(site, double(value), double(low), double(high));
        begin_token();
        write_number(value, false);
        return value;
    }
    std::string token = take_token();
    Unsigned value = magnitude_of(token, false, ULLONG_MAX);
    note_decimal(site, double(value), double(low), double(high));
    if (value < low || value > high) violate(site, call.name, token, "is out of range");
    return value;
}

// Whether the pattern leaves the checking to the validator's own code.
inline bool is_free(const Node* node) { return !node || (node->is_wide && !node->first); }

// `node` is null if anything will do.
inline std::string read_text(const Call& call, const Node* node, Extent extent) {
    Column* site = tape.is_loaded ? site_of(call, TEXT) : nullptr;
    if (site) site->is_free = is_free(node);
    if (site && BANRYE_WRITES) {
        begin_token();
        const char* fallback = extent == CHARACTER ? "[^]" : "[^]+";
        const char* source = site->substitute ? site->substitute : node ? nullptr : fallback;
        spell(site, source ? compiled(source) : node, extent == TOKEN);
        if (extent == CHARACTER) {
            text.size = clamp(text.size, position, position + 1);
            tape.is_irregular = true;
        }
    }
    std::string taken = extent == TOKEN        ? take_token()
                        : extent == WHOLE_LINE ? take_line()
                                               : take_character();
    note_read(site, INTEGERS, Word(taken.size()), node ? node->shortest : 0,
              node ? node->longest : INT_MAX);
    if (is_observing && tape.observed.size < MOST_OBSERVED_BYTES) {
        tape.observed.word(site - tape.columns);
        tape.observed.string(taken.data(), Word(taken.size()));
    }
    if (extent == WHOLE_LINE) expect('\n');
    if (node && !matches(node, taken.data(), taken.data() + taken.size()))
        violate(site, call.name, taken, "does not fit its pattern");
    return taken;
}

inline bool is_at_end(const Call& call) {
    if (tape.is_loaded) site_of(call, END);
    return !BANRYE_WRITES && peek() == 255;
}

// The next character, unread. While drawing it is a guess, so banrye checks the text afterwards.
inline char look(const Call& call) {
    if (!BANRYE_WRITES) return char(peek());
    tape.is_irregular = true;
    return is_token_open ? "\n  "[pick(part_of(site_of(call, TEXT), 0, BRANCH), 0, 2)] : '0';
}

inline void read_end() {
    is_drawing = false;
    if (peek() != 255) {
        advance();
        refuse(MALFORMED, "the input should end here");
    }
    has_read_eof = true;
}

// `separator` is 0 if each item ends its own line.
template <typename Item, typename Read>
std::vector<Item> read_many(int count, char separator, Read read) {
    if (count < 0 || count > 100000000) refuse(FAILED, "%d items cannot be read", count);
    if (is_drawing && count > tape.limit) stop(OVERFLOWED);
    std::vector<Item> items((size_t(count)));
    Item* item = items.data();
    for (int index = 0; index < count; index++) {
        if (index && separator) expect(separator);
        item[index] = Item(read());
    }
    return items;
}

inline void check(const Call& call, bool holds) {
    if (!holds && !tape.is_loaded) refuse(FAILED, "a check fails");
    if (!holds) survive_failure(call.place());
}

[[noreturn]] inline void give_up(const Call& call) {
    check(call, false);
    stop(STOPPED);
}

BANRYE_READER inline void assert_that(bool holds) { check(BANRYE_CALL(""), holds); }
#define banrye_assert(...) banrye::assert_that(static_cast<bool>(__VA_ARGS__))

// With a tape, std::cin reads the text too, as lines that one call takes.
class StandardInput : public std::streambuf {
    int_type underflow() override {
        if (position == 0 || text.data[position - 1] == '\n' || BANRYE_WRITES) {
            Word start = position;
            if (start != line_start && (is_drawing || peek() != 255))
                read_text(Call{MAGIC + 3, "std::cin"}, nullptr, WHOLE_LINE);
            position = line_start = start;
            tape.is_irregular = true;
        }
        return peek() == 255 ? EOF : peek();
    }
    int_type uflow() override {
        int_type code = underflow();
        advance();
        return code;
    }
    Word line_start = -1;
};

inline void start() {
    if (text.data) return;
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    text.room(0);
    (void)std::atexit(on_exit);
    if (std::ungetc(std::getc(stdin), stdin) != MAGIC[0]) return;
    do {
        char* end = text.room(4096);
        text.size += Word(std::fread(end, 1, size_t(text.capacity - text.size - 1), stdin));
    } while (!std::feof(stdin) && !std::ferror(stdin));
    if (text.size < WORD_BYTES || std::memcmp(text.data, MAGIC, WORD_BYTES) != 0) return;
    const char* known = load_tape();
    text.room(0);
    if (known) text.add(known, Word(std::strlen(known)));
    is_observing = known != nullptr;
    is_drawing = !is_observing;
    // This call would put the usual buffer back, were the validator the first to make it.
    std::ios::sync_with_stdio(false);
    std::cin.rdbuf(new StandardInput);
    (void)std::signal(SIGABRT, on_crash);
    (void)std::signal(SIGFPE, on_crash);
    (void)std::signal(SIGSEGV, on_crash);
}

}  // namespace banrye

#endif
