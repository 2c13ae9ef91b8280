#include <cstdio>
#include <cstring>
#include <vector>

int main() {
    char what[64];
    std::vector<char> cells(3);
    std::scanf("%63s", what);
    if (!std::strcmp(what, "index")) return cells.at(5); /* index */
    if (!std::strcmp(what, "memory")) cells.resize(size_t(1) << 60); /* memory */
    std::puts("ok");
}
