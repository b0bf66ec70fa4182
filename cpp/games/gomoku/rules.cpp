#include "games/gomoku/rules.h"

#include <cctype>
#include <charconv>

namespace pyengines::gomoku {
namespace {

constexpr std::array<std::string_view, 5> kRuleNames{"freestyle", "exact", "renju", "caro",
                                                     "exact-caro"};
constexpr std::string_view kRunSuffix = "-in-a-row";

void read_word(const std::string& word, Variant& variant) {
    const std::string name = word == "standard" ? "exact" : word;
    const auto rule = std::ranges::find(kRuleNames, name) - kRuleNames.begin();
    if (rule < std::ssize(kRuleNames)) {
        variant.rule = static_cast<Rule>(rule);
        return;
    }
    int number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    const std::string_view rest(end, word.data() + word.size());
    if (error == std::errc() && rest == kRunSuffix) {
        variant.run = number;
    } else if (error == std::errc() && (rest.empty() || rest == "x" + std::to_string(number))) {
        variant.size = number;
    } else {
        throw InputError("gomoku has no variant " + quote(word) +
                         "; give freestyle, exact, renju, caro or exact-caro, a square such as "
                         "20x20, or a run such as 4-in-a-row");
    }
}

}  // namespace

void Rules::check() const {
    if (size != kShortestRun && (size < kSmallestSize || size > kLargestSize)) {
        throw InputError("a board's size is from 5 to 22, or 3; not " + std::to_string(size));
    }
    if (run < kShortestRun || run > kLongestRun) {
        throw InputError("a run is from 3 to 6 stones; not " + std::to_string(run));
    }
    if (run > size) {
        throw InputError(std::to_string(run) + " in a row does not fit a board of " +
                         std::to_string(size));
    }
    if (rule > Rule::kExactCaro) throw InputError("there is no such rule");
    if (rule == Rule::kRenju && run != 5) throw InputError("renju is only for five in a row");
}

std::string Rules::text() const {
    const std::string side = std::to_string(size);
    return std::string(kRuleNames[static_cast<int>(rule)]) + "," + side + "x" + side + "," +
           std::to_string(run) + std::string(kRunSuffix);
}

Variant Variant::parse(std::string_view text) {
    Variant variant;
    std::string word;
    for (const char letter : std::string(text) + ",") {
        if (letter != ',' && letter != ' ') {
            word += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        } else if (!word.empty()) {
            read_word(word, variant);
            word.clear();
        }
    }
    return variant;
}

Rules Variant::rules() const {
    const Rules usual;
    const int side = size.value_or(usual.size);
    const Rules rules{rule.value_or(usual.rule), side, run.value_or(std::min(side, usual.run))};
    rules.check();
    return rules;
}

}  // namespace pyengines::gomoku
