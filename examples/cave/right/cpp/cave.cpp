// A breadth-first search, with spaces between the cells and labels in Spanish.
#include <iostream>
#include <queue>
#include <string>
#include <tuple>
#include <vector>

static void show(const std::vector<std::string> &cave) {
    for (const auto &row : cave) {
        for (char cell : row) std::cout << cell << ' ';
        std::cout << '\n';
    }
    std::cout << "------\n";
}

int main() {
    int height, width;
    std::cin >> height >> width;
    std::vector<std::string> cave(height);
    std::queue<std::tuple<int, int, std::string>> queue;
    for (int r = 0; r < height; r++) {
        std::cin >> cave[r];
        if (auto c = cave[r].find('S'); c != std::string::npos) queue.emplace(r, c, "");
    }
    show(cave);
    std::string path;
    for (; !queue.empty() && path.empty(); queue.pop()) {
        auto [row, column, way] = queue.front();
        for (auto [down, right, letter] : {std::tuple{0, -1, 'w'}, {0, 1, 'e'}, {-1, 0, 'n'}, {1, 0, 's'}}) {
            int r = row + down, c = column + right;
            if (r < 0 || r >= height || c < 0 || c >= width) continue;
            if (cave[r][c] == 'M') path = way + letter;
            if (cave[r][c] != '.') continue;
            cave[r][c] = letter;
            queue.emplace(r, c, way + letter);
        }
    }
    show(cave);
    if (path.empty()) std::cout << "No se encontró un camino en la cueva\n";
    else std::cout << "El camino es " << path << '\n';
    std::cout << "Eso es todo\n";
}
