#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace pyengines {

/// A position, move or file from outside that cannot be used. The message names the cause.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Users' text as it may appear in a message: short, on one line and in plain ASCII.
inline std::string quote(std::string_view text) {
    constexpr std::size_t kLongest = 100;
    std::string quoted = "'";
    for (const char letter : text.substr(0, kLongest)) {
        quoted += letter >= ' ' && letter <= '~' ? letter : '?';
    }
    return quoted + (text.size() > kLongest ? "...'" : "'");
}

}  // namespace pyengines
