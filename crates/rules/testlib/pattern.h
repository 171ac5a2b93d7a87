// testlib's patterns: a run of characters, then one of several continuations. Runs are greedy and
// never give a character back; a group may only end a pattern; a space counts only when escaped.

#ifndef BANRYE_PATTERN_H
#define BANRYE_PATTERN_H

#ifndef BANRYE_TAPE_H
#include "tape.h"
#endif

namespace banrye {

struct Node {
    bool allows[256];
    // What to draw from. A space, if there is one, comes last.
    char letters[96];
    int letter_count, has_space, is_wide, least, most, number, choices;
    // The lengths of the strings that it matches, with whatever follows it.
    Word shortest, longest;
    Node *first, *sibling;
};

[[noreturn]] inline void refuse(int status, const char* format, ...);

class PatternParser {
    const char* source;
    char* letter;
    bool* is_plain;
    int size = 0, nodes = 0;

    bool is(int at, int end, char command) const {
        return at < end && !is_plain[at] && letter[at] == command;
    }
    [[noreturn]] void illegal() const { refuse(3, "the pattern \"%s\" is malformed", source); }

    void read_set(Node* node, int& at, int end) const {
        if (!is(at, end, '[')) {
            node->allows[static_cast<unsigned char>(letter[at++])] = true;
            return;
        }
        bool negated = is(++at, end, '^');
        char held = 0;
        for (at += negated; at < end && !is(at, end, ']');) {
            bool is_dash = is(at, end, '-') && held;
            if (is_dash && at + 2 != end && !is(at + 1, end, ']')) {
                if (at + 1 == end || held > letter[at + 1]) illegal();
                for (int code = +held; code <= letter[at + 1]; code++)
                    node->allows[code & 255] = true;
                held = 0;
                at += 2;
            } else {
                if (held) node->allows[static_cast<unsigned char>(held)] = true;
                held = letter[at++];
            }
        }
        if (held) node->allows[static_cast<unsigned char>(held)] = true;
        if (at++ == end) illegal();
        for (int code = 0; negated && code < 256; code++)
            node->allows[code] = code < 255 && !node->allows[code];
        node->is_wide = negated;
    }

    int read_number(int& at, int end) const {
        char* after = nullptr;
        long number = std::strtol(letter + at, &after, 10);
        if (after == letter + at) illegal();
        while (at < end && !is(at, end, ',') && !is(at, end, '}')) at++;
        return int(number);
    }

    void read_repeats(Node* node, int& at, int end) const {
        node->least = is(at, end, '?') || is(at, end, '*') ? 0 : 1;
        node->most = is(at, end, '+') || is(at, end, '*') ? INT_MAX : 1;
        if (node->least != node->most) {
            at++;
        } else if (is(at, end, '{')) {
            node->least = node->most = read_number(++at, end);
            if (is(at, end, ',') && !is(++at, end, '}')) node->most = read_number(at, end);
            if (is(at, end, ',')) at++;
            if (!is(at++, end, '}') || node->least > node->most) illegal();
        }
    }

    // "Anything but" is checked by hand or not at all, so plain letters are the safest guess.
    static void list_letters(Node* node) {
        for (char code = 'a'; node->is_wide && code <= 'z'; code++)
            if (node->allows[+code]) node->letters[node->letter_count++] = code;
        if (node->letter_count) return;
        for (char code = '!'; code <= '~'; code++)
            if (node->allows[+code]) node->letters[node->letter_count++] = code;
        node->has_space = node->allows[+' '];
        if (node->has_space) node->letters[node->letter_count++] = ' ';
    }

    static Node* with_lengths(Node* node) {
        for (const Node* child = node->first; child; child = child->sibling) {
            if (child == node->first || child->shortest < node->shortest)
                node->shortest = child->shortest;
            if (child->longest > node->longest) node->longest = child->longest;
        }
        node->shortest += node->least;
        node->longest += node->most;
        return node;
    }

    Node* parse(int start, int end) {
        if (start == end) illegal();
        Node* node = new Node();
        node->number = nodes++;
        Node** place = &node->first;
        int depth = 0, first_close = -1, from = start;
        for (int at = start; at < end; at++) {
            if (is(at, end, '(')) {
                depth++;
            } else if (is(at, end, ')')) {
                if (--depth == 0 && first_close < 0) first_close = at;
            } else if (depth < 0) {
                illegal();
            } else if (depth == 0 && is(at, end, '|')) {
                *place = parse(from, at);
                place = &(*place)->sibling;
                node->choices++;
                from = at + 1;
            }
        }
        if (depth) illegal();
        if (!node->choices && first_close == end - 1 && is(start, end, '(')) {
            from++;
            end--;
        } else if (!node->choices) {
            read_set(node, from, end);
            read_repeats(node, from, end);
            list_letters(node);
            if (from == end) return with_lengths(node);
        }
        *place = parse(from, end);
        node->choices++;
        return with_lengths(node);
    }

  public:
    Node* root;

    explicit PatternParser(const char* pattern)
        : source(pattern),
          letter(new char[std::strlen(pattern) + 1]()),
          is_plain(new bool[std::strlen(pattern) + 1]()) {
        for (const char* at = source; *at; at++) {
            if (*at == ' ') continue;
            is_plain[size] = *at == '\\';
            if (is_plain[size] && !*++at) {
                size++;
                break;
            }
            letter[size++] = *at;
        }
        root = parse(0, size);
    }
    PatternParser(const PatternParser&) = delete;
    PatternParser& operator=(const PatternParser&) = delete;
    ~PatternParser() {
        delete[] letter;
        delete[] is_plain;
    }
};

// Validators name a pattern anew for every token, so each is parsed once and kept.
inline const Node* compiled(const char* source) {
    struct Kept {
        Bytes source;
        const Node* root;
        Kept* next;
    };
    static Kept* buckets[256];
    unsigned hash = 0;
    const char* end = source;
    for (; *end; end++) hash = hash * 31 + static_cast<unsigned char>(*end);
    Kept*& bucket = buckets[hash % 256];
    for (const Kept* kept = bucket; kept; kept = kept->next)
        if (!std::strcmp(kept->source.data, source)) return kept->root;
    bucket = new Kept{Bytes(), PatternParser(source).root, bucket};
    bucket->source.add(source, end - source + 1);
    return bucket->root;
}

inline bool matches(const Node* node, const char* at, const char* end) {
    const char* start = at;
    while (at < end && at - start < node->most && node->allows[static_cast<unsigned char>(*at)])
        at++;
    if (at - start < node->least) return false;
    for (const Node* child = node->first; child; child = child->sibling)
        if (matches(child, at, end)) return true;
    return !node->first && at == end;
}

// Appends a string of the pattern to the text, taking every choice from the tape.
inline void spell(Column* site, const Node* node, bool is_token) {
    for (Word start = text.size; node;) {
        Word letters = node->letter_count - (is_token && node->has_space);
        Word count = letters ? node->least : 0;
        if (is_token && !count && letters && !node->first && text.size == start) count = 1;
        if (letters && count < node->most)
            count = pick(part_of(site, node->number, LENGTH), count, node->most);
        if (count > tape.limit - tape.values) stop(OVERFLOWED);
        char* at = text.room(count);
        text.size += count;
        Column* column = count && letters > 1 ? part_of(site, node->number, LETTER) : nullptr;
        while (count--) *at++ = node->letters[column ? pick(column, 0, letters - 1) : 0];

        Word choice = 0;
        if (node->choices > 1)
            choice = pick(part_of(site, node->number, BRANCH), 0, node->choices - 1);
        for (node = node->first; choice--;) node = node->sibling;
    }
}

}  // namespace banrye

#endif
