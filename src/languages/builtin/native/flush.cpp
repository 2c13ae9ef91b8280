// After `sync_with_stdio(false)` and `cin.tie(0)`, a prompt would appear only with the answer.

#include <iostream>

[[maybe_unused]] static std::ostream &whymark_flushed = std::cout << std::unitbuf;
