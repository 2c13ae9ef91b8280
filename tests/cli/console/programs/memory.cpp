#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>
static std::map<int, std::string> names{{1, std::string(99, 'a')}};
int main(int argc, char **argv) {
    std::string what = argv[1];
    std::vector<int> numbers(3);
    numbers.reserve(8);
    volatile int sink = *std::make_unique<int>(argc);
    std::thread([&] { sink = 1; }).join();
    if (what == "leak") sink = (new std::string(99, 'b'))->size();
    if (what == "index") sink = numbers[3];
    if (what == "twice") { int *volatile many = new int[4]; delete many; }
    std::cout << "ok\n";
}
