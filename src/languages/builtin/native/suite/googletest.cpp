// Reports what GoogleTest says of each test.

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <string>

#include "whymark_suite.h"

namespace {

class Listener : public testing::EmptyTestEventListener {
    void OnTestSuiteStart(const testing::TestSuite &suite) override {
        whymark_close("");
        whymark_open_scope((std::string(suite.name()) + ".").c_str());
    }

    void OnTestStart(const testing::TestInfo &test) override {
        std::string name = std::string(test.test_suite_name()) + "." + test.name();
        whymark_open_test(name.c_str(), test.file(), std::to_string(test.line()).c_str());
    }

    // GoogleTest gives no place for an exception that it caught.
    void OnTestPartResult(const testing::TestPartResult &part) override {
        if (part.failed() && part.file_name()) {
            whymark_assertion(part.message(), part.file_name(), static_cast<unsigned long>(part.line_number()));
        } else if (part.failed()) {
            std::string message = part.message();
            size_t start = message.find('"'), end = message.rfind('"');
            whymark_exception(start < end ? message.substr(start + 1, end - start - 1).c_str() : "");
        }
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        const testing::TestResult &result = *test.result();
        whymark_close(result.Failed() ? "failed" : result.Skipped() ? "skipped" : "passed");
    }

    void OnTestProgramEnd(const testing::UnitTest &) override { whymark_finish(); }
};

}  // namespace

#ifdef __linux__
// CaptureStdout and death tests keep a stream in /tmp, which a sandbox may not write. This takes the
// place of the C library's function, and puts the file in the current folder under a name of that length.
extern "C" int whymark_mkstemp(char *name) __asm__("mkstemp");
extern "C" int whymark_mkstemp64(char *name) __asm__("mkstemp64") __attribute__((alias("mkstemp")));

int whymark_mkstemp(char *name) {
    if (std::strncmp(name, "/tmp/", 5) == 0) {
        std::memcpy(name, "././.", 5);
    }
    return mkostemp(name, 0);
}
#endif

// The tests' own `main` calls this in place of RUN_ALL_TESTS.
int whymark_run_all_tests() {
    if (whymark_is_active()) {
        testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
        delete listeners.Release(listeners.default_result_printer());
        listeners.Append(new Listener);
    }
    if (const char *const *name = whymark_is_active() ? whymark_wanted() : nullptr) {
        std::string filter;
        while (*name) {
            filter.append(*name++).append(":");
        }
        testing::GTEST_FLAG(filter) = filter;
    }
    return RUN_ALL_TESTS();
}

__attribute__((weak)) int main(int count, char **arguments) {
    testing::InitGoogleTest(&count, arguments);
    return whymark_run_all_tests();
}
