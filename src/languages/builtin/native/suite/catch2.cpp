// Reports what Catch2 says of each test. The lines that include version 2 or 3 are put before this.

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include "whymark_suite.h"

#if CATCH_VERSION_MAJOR >= 3
using ListenerBase = Catch::EventListenerBase;
using Handled = void;
#else
using ListenerBase = Catch::TestEventListenerBase;
using Handled = bool;
#endif

namespace {

// Sends the two sides, if the expression is one comparison for equality.
void send_values(const std::string &expanded) {
    for (std::string sign : {" == ", "\n==\n"}) {
        size_t at = expanded.find(sign);
        if (at != std::string::npos && at == expanded.rfind(sign)) {
            whymark_values(expanded.substr(at + sign.size()).c_str(), expanded.substr(0, at).c_str());
        }
    }
}

class Listener : public ListenerBase {
    std::vector<std::string> sections;
    // False in a test that was not asked for, and once a signal is ending the process.
    bool is_reporting = false;
    bool may_fail = false;

    void report(const Catch::AssertionStats &stats) {
        const Catch::AssertionResult &result = stats.assertionResult;
        std::string message, label, expanded = result.getExpandedExpression();
        for (size_t index = 1; index < sections.size(); index++) {
            label += (index > 1 ? " / " : "") + sections[index];
        }
        if (!label.empty()) {
            whymark_subtest(label.c_str());
        }
        if (result.getResultType() == Catch::ResultWas::ThrewException) {
            return whymark_exception(std::string(result.getMessage()).c_str());
        }
        for (const Catch::MessageInfo &info : stats.infoMessages) {
            message += (message.empty() ? "" : ", ") + info.message;
        }
        std::string macro(result.getTestMacroName());
        bool is_shown = expanded.find("{?}") == std::string::npos;
        bool is_comparison = (macro == "REQUIRE" || macro == "CHECK") && is_shown && expanded.find("==") != std::string::npos;
        if (result.getResultType() == Catch::ResultWas::DidntThrowException) {
            message += (message.empty() ? "" : ", ") + ("nothing was thrown by " + result.getExpression());
        } else if (!is_comparison && result.hasExpression()) {
            message += (message.empty() ? "" : ", ") + macro + "(" + (is_shown ? expanded : result.getExpression()) + ")";
        }
        whymark_assertion(message.c_str(), result.getSourceInfo().file, result.getSourceInfo().line);
        if (is_comparison) {
            send_values(expanded);
        }
    }

public:
    using ListenerBase::ListenerBase;

    void testCaseStarting(const Catch::TestCaseInfo &test) override {
        is_reporting = whymark_is_active() && whymark_wants(test.name.c_str());
        may_fail = test.okToFail();
        if (is_reporting) {
            whymark_open_test(test.name.c_str(), test.lineInfo.file, std::to_string(test.lineInfo.line).c_str());
        }
    }

    void sectionStarting(const Catch::SectionInfo &section) override {
        sections.push_back(section.name.substr(std::min(section.name.find_first_not_of(' '), section.name.size())));
    }

    void sectionEnded(const Catch::SectionStats &) override { sections.pop_back(); }

    Handled assertionEnded(const Catch::AssertionStats &stats) override {
        is_reporting &= stats.assertionResult.getResultType() != Catch::ResultWas::FatalErrorCondition;
        if (is_reporting && !may_fail && !stats.assertionResult.isOk()) {
            report(stats);
        }
        return static_cast<Handled>(true);
    }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        const Catch::Counts &counts = stats.totals.testCases;
        if (is_reporting) {
            whymark_close(counts.failed ? "failed" : counts.passed + counts.failedButOk ? "passed" : "skipped");
        }
    }
};

std::string escaped(const std::string &name) {
    std::string result;
    for (char letter : name) {
        result += std::ispunct(static_cast<unsigned char>(letter)) ? std::string{'\\', letter} : std::string{letter};
    }
    return result;
}

}  // namespace

CATCH_REGISTER_LISTENER(Listener)

int main(int count, char **arguments) {
    Catch::Session session;
    if (int error = session.applyCommandLine(count, arguments)) {
        return error;
    }
    if (const char *const *name = whymark_is_active() ? whymark_wanted() : nullptr) {
        std::string names;
        while (*name) {
            names += (names.empty() ? "" : ",") + escaped(*name++);
        }
        session.configData().testsOrTags.push_back(names);
    }
    int code = session.run();
    if (whymark_is_active()) {
        whymark_finish();
    }
    return code;
}
