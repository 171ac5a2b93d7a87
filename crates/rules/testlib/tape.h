// Hands out the values that banrye put on a tape, and reports what the validator asked for.
// docs/validators.md explains the idea; ../src/validator_backwards/{tape,trace}.rs are the other end.
//
// Validators are built unoptimised, and every one compiles this anew, so it avoids templates.

#ifndef BANRYE_TAPE_H
#define BANRYE_TAPE_H

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace banrye {

using Word = long long;
using Unsigned = unsigned long long;

// No text begins with a NUL. The digit is the format's version.
static const char MAGIC[] = "\0banrye3";
enum : Word { WORD_BYTES = 8, MOST_COLUMNS = 500, MOST_CHECKS = 32, NEAR = 12 };
// An invalid text is printed too if it is this short, for a message.
enum : Word { SHORT_TEXT = 4096 };
enum Role { NUMBER, TEXT, LENGTH, LETTER, BRANCH, ROUNDS, END };
enum Outcome { FINISHED, STOPPED, OVERFLOWED };
enum ReadKind { UNREAD, INTEGERS, DECIMALS };
enum Scope { WHOLE = -1, LINE = -2, CASE = -3 };

struct Bytes {
    char* data;
    Word size, capacity;

    // Room for `more` bytes and a NUL after the end.
    char* room(Word more) {
        if (size + more >= capacity) {
            capacity = 2 * (size + more) + 256;
            void* moved = std::realloc(data, size_t(capacity));
            if (!moved) std::_Exit(3);
            data = static_cast<char*>(moved);
        }
        return data + size;
    }
    void add(const void* bytes, Word count) {
        if (count > 0) std::memcpy(room(count), bytes, size_t(count));
        size += count;
    }
    void word(Word value) { add(&value, WORD_BYTES); }
    void string(const char* bytes, Word count) {
        word(count);
        add(bytes, count);
        add("\0\0\0\0\0\0\0", -count & 7);
    }
};

// A bound of (a * x * y + b * x + c * y + d) / 2, from the latest values of the columns x and y.
struct Link {
    Word is_upper, x, y, a, b, c, d;
};
// What banrye has learnt of a column. The bounds of the call itself always come first.
struct Narrowing {
    Word floor, ceiling, cap, inset, step, phase, differs_from;
};
// The values follow. Unless they are exact, they stand for places in the range `low..high`.
struct Block {
    Word is_exact, low, high, count;
};
// The calls of one column within one scope, and the widest range that they allowed.
struct Stretch {
    Word calls, lines, low, high;
};
// The hull of what a call has read, and that of its bounds. A text counts by its length.
struct Reads {
    Word kind, low, high, least, most;
};

// A reading call of the validator, or one choice within that call's pattern.
struct Column {
    Word key, site, role, is_free, calls, calls_to_failure, last, smallest, largest, stamp;
    Bytes name, stretches;
    Stretch stretch;
    Reads reads;
    Word line, scope_seen;

    const Word* scope;
    const Narrowing* narrowing;
    const Link *links, *links_end;
    const char *substitute, *ending;
    const Block *blocks, *blocks_end, *block;
    const Word *next, *block_end;
};

// An `ensuref`, or a read, that failed.
struct Check {
    Word key, failures, progress, near[NEAR];
};

static struct Tape {
    bool is_loaded, is_lenient, prints, is_irregular, is_reported;
    Word limit, values, lines, cases, never, outcome, failures_in_a_row, failed_at;
    Word column_count, check_count, last_line_site;
    Bytes observed;
    short slots[2048];
    Check checks[MOST_CHECKS];
    Column columns[MOST_COLUMNS];
} tape;

// The input: read, or drawn so far.
static Bytes text;

[[noreturn]] inline void stop(Outcome outcome);

inline Column* column_with(Word key) {
    Unsigned slot = Unsigned(key) * 0x9E3779B97F4A7C15ULL >> 53;
    for (; tape.slots[slot]; slot = (slot + 1) % 2048) {
        Column* found = tape.columns + tape.slots[slot] - 1;
        if (found->key == key) return found;
    }
    if (tape.column_count == MOST_COLUMNS) stop(STOPPED);
    Column* added = tape.columns + tape.column_count;
    added->key = key;
    added->site = tape.column_count;
    added->scope = &tape.never;
    tape.slots[slot] = short(++tape.column_count);
    return added;
}

// A choice that belongs to the call `site`.
inline Column* part_of(const Column* site, Word part, Role role) {
    Column* column = column_with(site->key ^ ((part * 8 + role) << 48));
    column->site = site - tape.columns;
    column->role = role;
    return column;
}

inline const char* take_string(const Word*& at) {
    Word count = *at++;
    if (count < 0) return nullptr;
    const char* found = reinterpret_cast<const char*>(at);
    at += count / WORD_BYTES + 1;
    return found;
}

inline void load_column(const Word*& at) {
    Column* column = column_with(*at++);
    Word scope = *at++;
    if (scope >= 0) column->scope = &tape.columns[scope].calls;
    if (scope == LINE) column->scope = &tape.lines;
    if (scope == CASE) column->scope = &tape.cases;
    if (*at++) {
        column->narrowing = reinterpret_cast<const Narrowing*>(at);
        at += sizeof(Narrowing) / WORD_BYTES;
        column->links = reinterpret_cast<const Link*>(at + 1);
        column->links_end = column->links + *at;
        at = reinterpret_cast<const Word*>(column->links_end);
    }
    column->substitute = take_string(at);
    column->ending = take_string(at);
    column->blocks = reinterpret_cast<const Block*>(at + 1);
    at += 1 + *at;
    column->blocks_end = reinterpret_cast<const Block*>(at);
}

// Takes `text` for the tape. Gives the known input to observe in place of drawing, if there is one.
inline const char* load_tape() {
    const Word* at = reinterpret_cast<const Word*>(text.data);
    text = Bytes();
    tape.is_loaded = true;
    tape.outcome = STOPPED;
    tape.limit = at[1];
    tape.is_lenient = at[2] != 0;
    tape.prints = at[3] != 0;
    Word count = at[4];
    at += 5;
    while (count--) load_column(at);
    return take_string(at);
}

inline Word clamp(Word value, Word low, Word high) {
    return value < low ? low : value > high ? high : value;
}

inline void narrow(const Column* column, Word& low, Word& high) {
    const Narrowing* to = column->narrowing;
    if (to->inset && low < high) high = high - to->inset < low ? low : high - to->inset;
    for (const Link* link = column->links; link != column->links_end; link++) {
        if (!tape.columns[link->x].calls) continue;
        __extension__ __int128 x = tape.columns[link->x].last, y = tape.columns[link->y].last,
                               exact = (x * (link->a * y + link->b) + link->c * y + link->d) / 2;
        (link->is_upper ? high : low) = exact < low ? low : exact > high ? high : Word(exact);
    }
    if (to->floor > low) low = to->floor < high ? to->floor : high;
    if (to->ceiling < high) high = to->ceiling > low ? to->ceiling : low;
    if (to->cap < high) high = to->cap > low ? to->cap : low;
}

// The nearest value that has the right remainder and differs from the column that it must.
inline Word adjust(const Narrowing* to, Word value, Word low, Word high) {
    if (to->step > 1) {
        Word excess = (value % to->step + 2 * to->step - to->phase) % to->step;
        if (Unsigned(value) - Unsigned(low) >= Unsigned(excess))
            value -= excess;
        else if (high - value >= to->step - excess)
            value += to->step - excess;
    }
    if (to->differs_from >= 0 && tape.columns[to->differs_from].last == value && low < high)
        value += value < high ? 1 : -1;
    return value;
}

// What lies in `low..high` as `value` lies in the block's range. The ends stay the ends.
inline Word rescale(Word value, const Block* block, Word low, Word high) {
    Unsigned offset = Unsigned(value) - Unsigned(block->low);
    Unsigned made_for = Unsigned(block->high) - Unsigned(block->low);
    Unsigned span = Unsigned(high) - Unsigned(low);
    if (offset == made_for && offset) return high;
    __extension__ unsigned __int128 scaled = span, one = 1;
    return Word(Unsigned(low) + Unsigned((scaled + 1) * offset / (one + made_for)));
}

// Each stretch takes the next block, and both start over when they run out.
inline void begin_stretch(Column* column, Word low, Word high) {
    if (column->calls) column->stretches.add(&column->stretch, sizeof(Stretch));
    column->stretch = Stretch{0, 0, low, high};
    column->scope_seen = *column->scope;
    column->line = -1;
    if (column->blocks == column->blocks_end) return;
    const Block* following = reinterpret_cast<const Block*>(column->block_end);
    column->block = following && following != column->blocks_end ? following : column->blocks;
    column->next = reinterpret_cast<const Word*>(column->block + 1);
    column->block_end = column->next + column->block->count;
}

inline Word pick(Column* column, Word low, Word high) {
    if (++tape.values > tape.limit) stop(OVERFLOWED);
    Word least = low, most = high;
    if (column->narrowing) narrow(column, low, high);
    if (!column->calls || column->scope_seen != *column->scope) begin_stretch(column, low, high);
    Stretch* stretch = &column->stretch;
    stretch->calls++;
    if (low < stretch->low) stretch->low = low;
    if (high > stretch->high) stretch->high = high;
    if (column->line != tape.lines) {
        column->line = tape.lines;
        stretch->lines++;
    }

    Word value;
    if (const Block* block = column->block) {
        if (column->next == column->block_end)
            column->next = reinterpret_cast<const Word*>(block + 1);
        value = *column->next++;
        if (block->is_exact)
            value = value < low ? low : value > high ? high : value;
        else if (low != block->low || high != block->high)
            value = rescale(value, block, low, high);
    } else {
        // Nothing is known of this column yet. It may be a count, so keep it small.
        value = clamp(3, low, high);
    }
    if (const Narrowing* to = column->narrowing)
        value = adjust(to, value, clamp(to->floor, least, most), most);
    if (value < column->smallest || !column->calls) column->smallest = value;
    if (value > column->largest || !column->calls) column->largest = value;
    column->calls++;
    column->stamp = tape.values;
    return column->last = value;
}

inline void note_read(Column* site, ReadKind kind, Word value, Word least, Word most) {
    if (!site) return;
    Reads* reads = &site->reads;
    if (!reads->kind) *reads = Reads{kind, value, value, least, most};
    if (value < reads->low) reads->low = value;
    if (value > reads->high) reads->high = value;
    if (least < reads->least) reads->least = least;
    if (most > reads->most) reads->most = most;
}

// A double's bits, in the order of its values.
inline Word ordered_bits(double value) {
    Word bits;
    std::memcpy(&bits, &value, sizeof bits);
    return bits < 0 ? bits ^ LLONG_MAX : bits;
}

inline void note_decimal(Column* site, double value, double least, double most) {
    note_read(site, DECIMALS, ordered_bits(value), ordered_bits(least), ordered_bits(most));
}

// Notes which columns were read last, the latest first.
inline void note_near(Check* check) {
    Word before = LLONG_MAX;
    for (Word& near : check->near) {
        Word latest = 0;
        near = -1;
        for (Word index = 0; index < tape.column_count; index++) {
            Word stamp = tape.columns[index].stamp;
            if (stamp > latest && stamp < before) {
                latest = stamp;
                near = index;
            }
        }
        before = latest;
    }
}

inline void note_failure(Word key) {
    for (Word index = 0; !tape.check_count && index < tape.column_count; index++)
        tape.columns[index].calls_to_failure = tape.columns[index].calls;
    Check* check = tape.checks;
    while (check < tape.checks + tape.check_count && check->key != key) check++;
    if (check == tape.checks + MOST_CHECKS) return;
    if (!check->failures++) {
        tape.check_count++;
        check->key = key;
        check->progress = tape.values;
        note_near(check);
    }
}

// A lenient run reads on, to learn the input's whole layout, unless it seems to go in circles.
inline void survive_failure(Word key) {
    note_failure(key);
    tape.failures_in_a_row = tape.failed_at == tape.values ? tape.failures_in_a_row + 1 : 0;
    tape.failed_at = tape.values;
    if (!tape.is_lenient || tape.failures_in_a_row > 4 * tape.values + 1000) stop(STOPPED);
}

inline void report_column(Bytes& out, Column* column) {
    const Word facts[] = {column->key,   column->site,             column->role,     column->is_free,
                          column->calls, column->calls_to_failure, column->smallest, column->largest};
    out.add(facts, sizeof facts);
    out.add(&column->reads, sizeof(Reads));
    out.string(column->name.data, column->name.size);
    if (column->stretch.calls) column->stretches.add(&column->stretch, sizeof(Stretch));
    out.word(column->stretches.size / Word(sizeof(Stretch)));
    out.add(column->stretches.data, column->stretches.size);
}

// Writes the text, the report, the sizes of both, and the magic.
inline void report() {
    if (tape.is_reported) return;
    tape.is_reported = true;
    Bytes out = Bytes();
    const Word facts[] = {tape.outcome, tape.values, tape.is_irregular, tape.last_line_site,
                          tape.column_count};
    out.add(facts, sizeof facts);
    for (Word index = 0; index < tape.column_count; index++)
        report_column(out, tape.columns + index);
    out.word(tape.check_count);
    out.add(tape.checks, tape.check_count * Word(sizeof(Check)));
    out.add(tape.observed.data, tape.observed.size);
    bool is_valid = tape.outcome == FINISHED && !tape.check_count;
    Word shown = tape.prints && (is_valid || text.size <= SHORT_TEXT) ? text.size : 0;
    out.word(out.size);
    out.word(shown);
    out.add(MAGIC, WORD_BYTES);
    // A write that fails leaves no magic, which banrye notices.
    if (shown) (void)std::fwrite(text.data, 1, size_t(shown), stdout);
    (void)std::fwrite(out.data, 1, size_t(out.size), stdout);
    (void)std::fflush(stdout);
    std::free(out.data);
}

[[noreturn]] inline void stop(Outcome outcome) {
    tape.outcome = outcome;
    report();
    std::_Exit(0);
}

}  // namespace banrye

#endif
