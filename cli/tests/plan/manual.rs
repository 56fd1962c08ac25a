//! The manual shows what the command prints for the sample.

use std::process::Command;

use testbed::files::in_project;

use crate::site::{PLANNER, Run};

/// Each `console` block that runs the planner on `examples/`, as its arguments and its output.
fn examples(page: &str) -> Vec<(&str, &str)> {
    let blocks = page.split("```console\n").skip(1).filter_map(|block| block.split("```").next());
    let commands = blocks
        .flat_map(|block| block.split("$ "))
        .filter_map(|it| it.strip_prefix("cluster-lifecycle-plan "));
    commands
        .filter_map(|it| it.split_once('\n'))
        .filter(|(arguments, _)| arguments.contains("examples/"))
        .collect()
}

#[test]
fn the_pages_show_the_samples_real_output() {
    let [manual, readme] =
        ["docs/planner.md", "README.md"].map(|page| std::fs::read_to_string(in_project(page)).unwrap());
    assert!(examples(&manual).len() >= 2);
    for (arguments, shown) in [examples(&manual), examples(&readme)].concat() {
        let run = Run::of(Command::new(PLANNER).current_dir(in_project("")).args(arguments.split(' ')));
        assert_eq!(run.stdout + &run.stderr, shown, "{arguments}");
    }
}
