fn main() -> std::process::ExitCode {
    relight::shell::cli::run()
}
