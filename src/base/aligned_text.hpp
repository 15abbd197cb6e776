// Text in aligned columns, for people to read.
#pragma once

#include <string>
#include <vector>

namespace ticktape {

class AlignedText {
public:
    void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }

    /// One indented line for each row.
    [[nodiscard]] std::string text() const;

private:
    std::vector<std::vector<std::string>> rows_;
};

}  // namespace ticktape
