// Decimals. One is drawn as a whole number of units, and then spelt in the style of its input.

#ifndef BANRYE_DECIMAL_H
#define BANRYE_DECIMAL_H

#ifndef BANRYE_READING_H
#include "reading.h"
#endif

namespace banrye {

// So many digits survive the trip through a double, so a bound is met as it was written.
enum { EXACT_DIGITS = 15, MOST_PLACES = 400, FEW_UNITS = 1000 };
// How many places a decimal gets, where the call allows several.
enum Style { FEWEST_PLACES, ONE_PLACE_MORE, ANY_PLACES, MOST_PLACES_ALLOWED };
// The key of the column that chooses the style. No call has it.
enum : Word { STYLE_KEY = 1 };

// Whether the library refuses zeros at the end of a fraction.
static bool trims_zeros;

struct Decimals {
    double low, high;
    int least_places, most_places;

    bool holds(const std::string& token) const {
        double value = std::strtod(token.c_str(), nullptr);
        return low <= value && value <= high;
    }
};

inline double value_of(Word units, int scale) {
    return std::strtod((std::to_string(units) + "e" + std::to_string(-scale)).c_str(), nullptr);
}

// The fewest units of 10^-scale that reach `bound`.
inline Word units_from(double bound, int scale) {
    Word units = std::llround(bound * std::pow(10.0, scale / 2) * std::pow(10.0, scale - scale / 2));
    return units + (value_of(units, scale) < bound);
}

inline int digits_before_point(double value) {
    return value == 0 ? 1 : int(std::floor(std::log10(std::fabs(value)))) + 1;
}

// For a call that takes any spelling: two places, or as many as it takes to write its bounds and
// some numbers between them.
inline int usual_places(double low, double high) {
    int places = low < high ? 2 - digits_before_point(std::fmin(high - low, 1)) : 0;
    for (double bound : {low, high})
        for (int digits = 1; digits < EXACT_DIGITS - 3; digits++) {
            int scale = digits - digits_before_point(bound);
            if (value_of(units_from(bound, scale), scale) != bound) continue;
            places = scale > places ? scale : places;
            break;
        }
    return int(clamp(places, 2, MOST_PLACES));
}

// So many units of 10^-scale, cut to `places` or filled with digits that `noise` chooses.
inline std::string spell_decimal(Word units, int scale, int places, Unsigned noise) {
    std::string digits = std::to_string(units < 0 ? -units : units);
    for (; scale < places; scale++, noise *= 0x9E3779B97F4A7C15ULL)
        digits += char('0' + (noise >> 33) % 10);
    digits.erase(size_t(clamp(Word(digits.size()) - (scale - places), 0, INT_MAX)));
    digits.erase(0, digits.find_first_not_of('0'));
    bool is_negative = units < 0 && !digits.empty();
    digits.insert(0, size_t(clamp(places + 1 - Word(digits.size()), 0, INT_MAX)), '0');
    for (; trims_zeros && places && digits.back() == '0'; places--) digits.pop_back();
    if (places) digits.insert(digits.size() - size_t(places), ".");
    return is_negative ? "-" + digits : digits;
}

// `range.most_places` is negative if any spelling will do.
inline std::string draw_decimal(Column* site, Decimals range, Word style) {
    // A number with no limit stays modest.
    if (std::isinf(range.low)) range.low = std::fmin(range.high, 0) - 1e9;
    if (std::isinf(range.high)) range.high = std::fmax(range.low, 0) + 1e9;
    if (range.most_places < 0)
        range.least_places = range.most_places = usual_places(range.low, range.high);
    int least = range.least_places, most = int(clamp(MOST_PLACES, least, range.most_places));
    int room = EXACT_DIGITS - digits_before_point(std::fmax(-range.low, range.high));
    int scale = most < room ? most : room;
    Word first = units_from(range.low, scale), last = -units_from(-range.high, scale);
    Word units = pick(site, first, last < first ? first : last);

    Unsigned noise = Unsigned(units) * 0x9E3779B97F4A7C15ULL;
    const int choices[] = {least, least + (least < most),
                           least + int((noise >> 40) % Unsigned(most - least + 1)), most};
    int places = choices[style];
    // A few units stand for a few of the last place, so that small numbers are drawn in any style.
    bool is_few = -FEW_UNITS < units && units < FEW_UNITS, is_end = units == first || units == last;
    std::string token = is_few && !is_end ? spell_decimal(units, places, places, 0)
                                          : spell_decimal(units, scale, places, is_end ? 0 : noise);
    return range.holds(token) ? token : spell_decimal(units, scale, most, 0);
}

// A strict decimal has no exponent, no spare zero or sign, and so many places.
inline bool is_strict_decimal(const std::string& token, int least_places, int most_places) {
    size_t point = token.find('.');
    int places = point == token.npos ? 0 : int(token.size() - point - 1);
    const char* first = token.c_str();
    const char* digits = first + (*first == '-');
    const char* whole_end = first + (point == token.npos ? token.size() : point);
    return token.size() <= 1000 && places >= least_places && places <= most_places &&
           matches(compiled("0|[1-9][0-9]*"), digits, whole_end) &&
           (point == token.npos || matches(compiled(".[0-9]+"), whole_end, first + token.size())) &&
           (digits == first || std::strtod(first, nullptr) < 0);
}

inline double read_real(const Call& call, const Decimals& range) {
    Word style = MOST_PLACES_ALLOWED;
    if (BANRYE_WRITES && range.least_places < range.most_places) {
        Column* styles = column_with(STYLE_KEY);
        styles->role = BRANCH;
        style = styles->calls ? styles->last : pick(styles, 0, style);
    }
    Column* site = tape.is_loaded ? site_of(call, NUMBER) : nullptr;
    if (site && BANRYE_WRITES) {
        std::string token = draw_decimal(site, range, style);
        begin_token();
        text.add(token.data(), Word(token.size()));
    }
    std::string token = take_token();
    char* end = nullptr;
    double value = std::strtod(token.c_str(), &end);
    if (std::strspn(token.c_str(), "0123456789.eE+-") != token.size() || *end ||
        (range.most_places >= 0 && !is_strict_decimal(token, range.least_places, range.most_places)))
        refuse(MALFORMED, "\"%.64s\" is not a decimal of the right form", token.c_str());
    note_decimal(site, value, range.low, range.high);
    if (value < range.low || value > range.high) violate(site, call.name, token, "is out of range");
    return value;
}

}  // namespace banrye

#endif
