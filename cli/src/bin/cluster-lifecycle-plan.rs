fn main() -> std::process::ExitCode {
    cluster_lifecycle_check::commands::plan::main()
}
