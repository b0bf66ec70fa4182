#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>

namespace pyengines {

/// A list on the stack whose unused slots are never initialised.
template <class T, int Capacity>
class SmallList {
public:
    static constexpr int kCapacity = Capacity;

    void push_back(T item) {
        assert(size_ < Capacity);
        items_[size_++] = item;
    }
    /// Without a branch, so there must be room either way.
    void push_back_if(T item, bool wanted) {
        push_back(item);
        size_ -= int{!wanted};
    }
    /// The new item is for the caller to fill in.
    T& append() {
        assert(size_ < Capacity);
        return items_[size_++];
    }
    /// Takes in so many items that the caller has written past the end.
    void extend(int count) {
        size_ += count;
        assert(size_ <= Capacity);
    }
    void pop_back() { --size_; }
    /// If it is there, the last item takes its place.
    void remove(T item) {
        if (T* const found = std::find(begin(), end(), item); found != end())
            *found = items_[--size_];
    }
    void truncate(int size) { size_ = size; }
    void clear() { size_ = 0; }

    int size() const { return size_; }
    bool empty() const { return size_ == 0; }
    bool contains(T item) const { return std::find(begin(), end(), item) != end(); }

    T& operator[](int index) { return items_[index]; }
    const T& operator[](int index) const { return items_[index]; }
    T* begin() { return items_.data(); }
    T* end() { return items_.data() + size_; }
    const T* begin() const { return items_.data(); }
    const T* end() const { return items_.data() + size_; }

private:
    int size_ = 0;
    std::array<T, Capacity> items_;
};

}  // namespace pyengines
