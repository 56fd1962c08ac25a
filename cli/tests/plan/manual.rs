//! The manual shows what the command prints for the sample.

use std::process::Command;

use testbed::files::in_project;
use testbed::folder::Folder;

use crate::repository::Repository;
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

#[needs::test("git")]
fn the_page_on_campaigns_shows_what_is_really_written() {
    let read = |name| std::fs::read_to_string(in_project(name)).unwrap();
    let files =
        ["examples/fleet.yaml", "examples/graph.json", "examples/kubeadm.yaml", "examples/releases.yaml"];
    let (page, repository) =
        (read("docs/campaigns.md"), Repository::new(&files.map(|name| (name, read(name)))));
    assert_eq!(examples(&page).len(), 2);
    for (arguments, shown) in examples(&page) {
        let run = Run::of(repository.command(PLANNER).args(arguments.split(' ')));
        assert_eq!(run.stdout + &run.stderr, shown, "{arguments}");
    }
}

#[needs::test("actionlint")]
fn the_scheduled_workflow_passes_actionlint() {
    let page = std::fs::read_to_string(in_project("docs/campaigns.md")).unwrap();
    let blocks = page.split("```yaml\n").filter_map(|block| block.split("```").next());
    let workflow = blocks.into_iter().find(|block| block.contains("  schedule:")).unwrap();
    let folder = Folder::with(&[("wave.yaml", workflow)]);
    let run = Run::of(folder.command("actionlint").arg("wave.yaml"));
    assert_eq!(run.code, 0, "{run:#?}");
}
