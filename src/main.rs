fn main() -> std::process::ExitCode {
    whymark::run()
}
