// A game declares each tuned number of its alpha-beta once, in a list of X(name, default).
#pragma once

#include <algorithm>
#include <map>
#include <string>

namespace pyengines::alphabeta {

using MarginsByName = std::map<std::string, int>;

}  // namespace pyengines::alphabeta

#define PYENGINES_READ_MARGIN(name, value) \
    if (changes.contains(#name)) this->name = std::max(1, changes.at(#name));
#define PYENGINES_LIST_MARGIN(name, value) {#name, value},
#define PYENGINES_DECLARE_MARGIN(name, value) int name = value;

/// `Margins(changes)` has the defaults, but for `changes`. All are above zero.
#define PYENGINES_DEFINE_MARGINS(LIST)                                                       \
    struct Margins {                                                                         \
        explicit Margins(const alphabeta::MarginsByName& changes = {}) {                     \
            LIST(PYENGINES_READ_MARGIN)                                                      \
        }                                                                                    \
        static alphabeta::MarginsByName defaults() { return {LIST(PYENGINES_LIST_MARGIN)}; } \
        LIST(PYENGINES_DECLARE_MARGIN)                                                       \
    }
