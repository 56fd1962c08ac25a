//! `--render`.
#![cfg(unix)]

use crate::project::{BAD_MACHINE, CLEAN, Project, Run, cluster};

const FILL: &str = r#"sed "s/VERSION/$(cat {})/" template.txt"#;

fn render(project: &Project, command: &str, arguments: &str) -> Run {
    Run::of(project.checker(&format!("--format json {arguments}")).args(["--render", command]))
}

fn fleet(version: &str) -> Project {
    Project::committed(&[("template.txt", cluster("VERSION")), ("values/east", version.into())])
}

#[needs::test("git")]
fn each_path_is_rendered_in_both_revisions() {
    let project = fleet("4.18.5");
    project.write("values/east", "4.20.1");
    project.write("values/new", "4.20.1");
    let absolute = project.path("values/east").display().to_string();
    for east in ["values/east", &absolute] {
        let run = render(&project, FILL, &format!("--base HEAD {east} values/new"));
        assert_eq!(run.denials(), [format!("upgrade-path {east}:1")]);
    }
    project.commit();
    project.write("values/east", "4.18.5");
    assert_eq!(render(&project, FILL, "--base HEAD values/east").denials(), CLEAN);
}

#[test]
fn the_path_is_never_shell_text_or_an_option() {
    for name in ["a b", "$(touch ran)", "'; touch ran; '", "\"`touch ran`*", "--help", "{}"] {
        for command in ["cat {}", "cat \"{}\"", "cat '{}'", "cat \"./{}\""] {
            let project = Project::with(&[(name, BAD_MACHINE)]);
            let run = Run::of(project.checker("--format json --render").args([command, "--", name]));
            assert_eq!(
                run.fields(&["rule", "file"]),
                [format!("dedicated-host {name}")],
                "{command}: {run:?}"
            );
            assert!(!project.path("ran").exists());
        }
    }
}

#[needs::test("git")]
fn a_renderer_that_fails_exits_2_in_its_own_words() {
    let project = fleet("4.18.5");
    render(&project, "echo no chart >&2; exit 3", "values/east")
        .assert_refused("values/east: --render failed: no chart");
    render(&project, "false | cat", "values/east").assert_refused("--render printed no Kubernetes object");
    render(&project, FILL, "values/absent").assert_refused("values/absent: there is no such file");
    render(&project, "sed 's/VERSION/${V}/' template.txt", "values/east").assert_refused("still a template");
    project.write("untracked", cluster("4.18.5"));
    render(&project, "cat untracked", "--base HEAD values/east").assert_refused("at HEAD, --render failed");
}
