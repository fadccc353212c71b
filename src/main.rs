use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;

fn main() -> ExitCode {
    start_log();
    relight::shell::cli::run()
}

/// Nothing is logged unless `RELIGHT_LOG` asks for it. Each line starts with the milliseconds since the launch.
fn start_log() {
    let launch = Instant::now();
    let mut builder = env_logger::Builder::from_env(env_logger::Env::new().filter_or("RELIGHT_LOG", "off"));
    builder.format(move |out, record| {
        writeln!(out, "{:9.2} {}: {}", 1000.0 * launch.elapsed().as_secs_f64(), record.level(), record.args())
    });
    builder.init();
}
