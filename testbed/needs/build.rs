//! Looks for each program in `programs.txt`, and tells the macro which are installed and which are missing.

use std::env;

fn main() {
    let lines = include_str!("programs.txt").lines().filter(|line| !line.starts_with('#'));
    let (mut installed, mut missing) = (Vec::new(), Vec::new());
    for program in lines.filter_map(|line| line.split_whitespace().next()) {
        // As in `testbed::programs::find`, a variable such as HELM can name the program.
        let variable = program.to_uppercase().replace('-', "_");
        println!("cargo::rerun-if-env-changed={variable}");
        let chosen = env::var_os(variable).filter(|path| !path.is_empty());
        if let Ok(path) = which::which(chosen.unwrap_or(program.into())) {
            println!("cargo::rerun-if-changed={}", path.display());
            installed.push(program);
        } else {
            // Cargo takes a file that does not exist as changed, so it looks again on every build
            // until the program has been installed.
            println!("cargo::rerun-if-changed=missing/{program}");
            missing.push(program);
        }
    }
    println!("cargo::rerun-if-env-changed=PATH");
    println!("cargo::rustc-env=INSTALLED_PROGRAMS={}", installed.join(" "));
    println!("cargo::rustc-env=MISSING_PROGRAMS={}", missing.join(" "));
}
