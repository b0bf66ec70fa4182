// Gomoku's moves and positions as text.
#include <cctype>

#include "games/gomoku/position.h"

namespace pyengines::gomoku {
namespace {

constexpr std::string_view kStones = "xo";
constexpr std::string_view kMovesWord = " moves";
constexpr std::string_view kSeparators = " \t\r\n,;.-";
constexpr std::array kForbiddenNames{"", "an overline", "a double four", "a double three"};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Takes the text up to the next `separator`, and that too.
std::string_view take(std::string_view& text, char separator) {
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
    return part;
}

}  // namespace

// This reads what `Engine.set_position` is given, as one position without a history. What people
// type is read move by move in Python, which also keeps the moves and knows more notations.
Position Position::parse(std::string_view text, std::string_view variant,
                         std::vector<std::string>& notes) {
    const bool has_diagram = text.find('/') != std::string_view::npos;
    const std::string_view diagram = text.substr(0, has_diagram ? text.find(kMovesWord) : 0);
    Position position =
        has_diagram ? read_diagram(diagram, variant) : Position(Variant::parse(variant).rules());
    text.remove_prefix(has_diagram ? std::min(text.size(), diagram.size() + kMovesWord.size()) : 0);
    while (!text.empty()) {
        std::size_t length = 1;
        const bool is_separator = kSeparators.find(text.front()) != std::string_view::npos;
        while (!is_separator && length < text.size() && is_digit(text[length])) ++length;
        const bool is_number = is_digit(text.front()) && text.substr(length).starts_with('.');
        if (!is_separator && !is_number) {
            const std::string_view name = text.substr(0, length);
            const Point point = position.parse_point(name);
            if (!may_play(position.lines_, point, position.side_)) {
                notes.push_back("kept " + quote(name) + ", which was forbidden when it was played");
            }
            position.make(point);
        }
        text.remove_prefix(length);
    }
    return position;
}

Position Position::read_diagram(std::string_view text, std::string_view variant) {
    std::string_view rows = take(text, ' ');
    const std::string_view mover = take(text, ' ');
    Variant named = Variant::parse(std::string(variant) + "," + std::string(text));
    named.size = 1 + static_cast<int>(std::ranges::count(rows, '/'));
    const Rules rules = named.rules();

    std::array<PointSet, 2> stones;
    for (int y = rules.size - 1; y >= 0; --y) {
        const std::string_view row = take(rows, '/');
        if (std::ssize(row) != rules.size || row.find_first_not_of(".xo") != std::string::npos) {
            throw InputError("each row of this diagram needs " + std::to_string(rules.size) +
                             " of '.', 'x' and 'o'; one is " + quote(row));
        }
        for (int x = 0; x < rules.size; ++x) {
            if (row[x] != '.') stones[kStones.find(row[x])].add(point_at(x, y));
        }
    }
    if (mover.empty()) return {rules, stones, int{stones[kBlack].size() > stones[kWhite].size()}};
    if (mover != "x" && mover != "o") {
        throw InputError("the side to move is 'x' or 'o', not " + quote(mover));
    }
    return {rules, stones, static_cast<int>(kStones.find(mover))};
}

std::string Position::text() const {
    std::string text;
    for (int y = rules().size - 1; y >= 0; --y) {
        for (int x = 0; x < rules().size; ++x) {
            const Point point = point_at(x, y);
            const bool white = clusters_.stones(kWhite).contains(point);
            text += lines_.is_empty(point) ? '.' : kStones[int{white}];
        }
        text += y > 0 ? '/' : ' ';
    }
    return text + kStones[side_] + ' ' + rules().text();
}

Point Position::parse_point(std::string_view text) const {
    const bool well_formed = (text.size() == 2 || text.size() == 3) &&
                             std::isalpha(static_cast<unsigned char>(text[0])) &&
                             std::ranges::all_of(text.substr(1), is_digit);
    if (!well_formed) throw InputError(quote(text) + " is not a move; write one like h8");
    const int x = std::tolower(static_cast<unsigned char>(text[0])) - 'a';
    const int y = std::stoi(std::string(text.substr(1))) - 1;
    if (x < 0 || x >= rules().size || y < 0 || y >= rules().size) {
        const std::string size = std::to_string(rules().size);
        throw InputError(quote(text) + " is off the " + size + " by " + size + " board");
    }
    const Point point = point_at(x, y);
    if (won_) throw InputError("the game is over before " + quote(text));
    if (!lines_.is_empty(point)) throw InputError(quote(text) + " is taken");
    return point;
}

Move Position::parse_move(std::string_view text) const {
    const Point point = parse_point(text);
    if (!may_play(lines_, point, side_)) {
        throw InputError(quote(text) + " is forbidden: it makes " +
                         kForbiddenNames[static_cast<int>(forbidden_at(lines_, point))]);
    }
    return point;
}

std::string Position::format_move(Move move) {
    return static_cast<char>('a' + x_of(move)) + std::to_string(y_of(move) + 1);
}

}  // namespace pyengines::gomoku
