//! Flux's Kustomizations.

use super::repository::*;
use crate::project::{CLEAN, Project, cluster, pair, pool};

const PATCH: &str = "patches:
- target: {kind: HostedCluster}
  patch: |
    - op: replace
      path: /spec/release/image
      value: example.com/ocp:4.18.5";
const FROM_VARS: &str = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}";

fn with_variable(more: &str, files: Files) -> Project {
    repository(
        [
            vec![("base/c.yaml", cluster("${version}")), ("flux/k.yaml", kustomization("k", "./base", more))],
            files,
        ]
        .concat(),
    )
}

#[needs::test("git", "kustomize")]
fn a_finding_points_at_the_patch_or_the_variable_that_set_the_value() {
    let patched = repository(vec![
        ("base/c.yaml", cluster("4.17.1")),
        ("flux/k.yaml", kustomization("k", "base", PATCH)),
    ]);
    assert_a_jump_is_denied_at(&patched, "flux/k.yaml", 12);

    let stronger =
        "postBuild:\n  substituteFrom: [{kind: ConfigMap, name: vars}]\n  substitute: {version: 4.18.5}";
    let vars = |version| ("flux/vars.yaml", config_map("vars", &format!("other: x\nversion: {version}")));
    assert_a_jump_is_denied_at(&with_variable(stronger, vec![vars("4.17.1")]), "flux/k.yaml", 9);
    assert_a_jump_is_denied_at(&with_variable(FROM_VARS, vec![vars("4.18.5")]), "flux/vars.yaml", 6);

    let generator =
        "configMapGenerator: [{name: vars, envs: [vars.env], options: {disableNameSuffixHash: true}}]";
    let generated = vec![
        ("flux/settings.yaml", kustomization("settings", "settings", "targetNamespace: flux-system")),
        ("settings/kustomization.yaml", generator.into()),
        ("settings/vars.env", "# prod\nversion=4.18.5\n".into()),
    ];
    assert_a_jump_is_denied_at(&with_variable(FROM_VARS, generated), "settings/vars.env", 2);
}

#[needs::test("git", "kustomize")]
fn a_prefix_and_a_namespace_replace_the_folders_own_and_the_base_is_not_judged() {
    let project = repository(vec![
        ("base/kustomization.yaml", "{namePrefix: own-, Namespace: own, resources: [c.yaml]}".into()),
        ("base/c.yaml", cluster("4.18.5")),
        ("flux/a.yaml", kustomization("a", "base", "namePrefix: a-\ntargetNamespace: east")),
        ("flux/b.yaml", kustomization("b", "base", "nameSuffix: -b\ntargetNamespace: west")),
    ]);
    assert_eq!(clusters(&project), ["east/a-prod", "west/own-prod-b"]);
}

#[needs::test("git", "kustomize")]
fn a_folder_without_a_kustomization_gives_what_flux_takes() {
    let named = |name| cluster("4.18.5").replace("prod", name);
    let project = repository(vec![
        ("flux/k.yaml", kustomization("k", "./site", "targetNamespace: built")),
        ("site/deep/a.yml", named("a")),
        ("site/own/kustomization.yaml", "resources: [b.yaml]".into()),
        ("site/own/b.yaml", named("b")),
        ("site/own/unlisted.yaml", named("unlisted")),
        ("site/ignored.yaml", named("ignored")),
        (".sourceignore", "ignored.yaml".into()),
    ]);
    assert_eq!(clusters(&project), ["built/a", "built/b", "default/ignored", "default/unlisted"]);
}

#[needs::test("git", "kustomize")]
fn a_kustomization_that_another_builds_counts_only_as_built() {
    let child = kustomization("k", "base", "postBuild: {substitute: {version: '${fleet_version}'}}");
    let project = repository(vec![
        ("base/c.yaml", cluster("${version}")),
        ("apps/k.yaml", child),
        ("flux/apps.yaml", kustomization("apps", "apps", "postBuild: {substitute: {fleet_version: 4.18.5}}")),
        ("flux/self.yaml", kustomization("flux-system", "flux", "")),
    ]);
    assert_eq!(project.json(".").json()["objects"], 1);
    assert_a_jump_is_denied_at(&project, "flux/apps.yaml", 7);

    project.git("remote set-url origin https://git.example.com/someone/fork");
    assert_a_jump_is_denied_at(&project, "flux/apps.yaml", 7);
}

#[needs::test("git", "kustomize")]
fn a_value_that_the_repository_does_not_show_is_never_guessed() {
    let secret = |key| {
        format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\nstringData: {{{key}: 4.1.CANARY}}\n")
    };
    let from_both = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}, {kind: Secret, name: s}]}";
    let vars = ("flux/vars.yaml", config_map("vars", "version: 4.18.5"));
    for (more, files, cause) in [
        (FROM_VARS, vec![], "the ConfigMap vars may set it"),
        (from_both, vec![vars.clone()], "the Secret s may set it"),
        (from_both, vec![vars.clone(), ("flux/s.yaml", secret("version"))], "no Secret's value is read"),
        (
            FROM_VARS,
            vec![("flux/vars.yaml", config_map("vars", "version: ENC[AES256_GCM,data:x]"))],
            "no readable value",
        ),
        ("postBuild: {substitute: {a.b: c}}", vec![], "refuses the variable name a.b"),
        ("", vec![], "still a template"),
    ] {
        let run = with_variable(more, files).json(".");
        assert_listed(&run, cause);
        assert!(run.json()["objects"] == 0 && !run.stdout.contains("CANARY"), "{run:?}");
    }
    let project = with_variable(from_both, vec![vars, ("flux/s.yaml", secret("token"))]);
    assert_a_jump_is_denied_at(&project, "flux/vars.yaml", 5);
}

#[needs::test("git", "kustomize")]
fn what_was_checked_may_not_slip_out_of_sight() {
    for (file, old, new, cause) in [
        ("flux/source.yaml", "team/fleet", "team/other", "another repository"),
        ("flux/source.yaml", "branch: main", "branch: main, tag: v1", "at the tag v1"),
        ("flux/source.yaml", "branch: main", "branch: frozen", "at frozen"),
        ("flux/k.yaml", "kind: GitRepository", "kind: OCIRepository", "the OCIRepository fleet"),
        ("flux/k.yaml", "path: base", "path: ../..", "leads out"),
        ("flux/k.yaml", "patches:", "patchesJson6902:", "is not applied"),
        ("flux/k.yaml", "op: replace", "op: nonsense", "was not rendered"),
        ("flux/k.yaml", "ocp:4.18.5", "ocp:${version}", "still a template"),
    ] {
        let project = repository(vec![
            ("base/c.yaml", cluster("4.18.5")),
            ("flux/k.yaml", kustomization("k", "base", PATCH)),
        ]);
        replace(&project, file, old, new);
        let run = project.json(CHECK);
        assert_listed(&run, cause);
        assert!(
            matches!(&run.denials()[..], [only] if only.starts_with("out-of-sight flux/k.yaml")),
            "{run:?}"
        );
    }
}

#[needs::test("git", "kustomize")]
fn an_object_that_moves_from_plain_files_into_a_root_is_an_update() {
    let project = repository(vec![("base/c.yaml", cluster("4.18.5"))]);
    project.write("flux/k.yaml", kustomization("k", "base", &PATCH.replace("4.18.5", "4.20.1")));
    assert_eq!(project.denials(CHECK), ["upgrade-path flux/k.yaml:12"]);

    project.write("flux/k.yaml", kustomization("k", "base", "namePrefix: east-"));
    assert_eq!(project.denials(CHECK), CLEAN);
}

#[needs::test("git", "kustomize")]
fn a_patch_may_be_anywhere_in_the_repository_and_nowhere_else() {
    let outside = Project::with(&[("patch.yaml", cluster("4.18.5-CANARY"))]);
    let patch = outside.path("patch.yaml").display().to_string();
    let site = |path: &str| format!("resources: [c.yaml]\npatches: [{{path: '{path}'}}]");
    let project = repository(vec![
        ("flux/k.yaml", kustomization("k", "site", "")),
        ("site/kustomization.yaml", site("../versions/prod.yaml")),
        ("site/c.yaml", cluster("4.17.1")),
        ("versions/prod.yaml", cluster("4.18.5")),
    ]);
    assert_a_jump_is_denied_at(&project, "versions/prod.yaml", 6);

    project.link("versions/link.yaml", &patch);
    for path in [&patch, &format!("{}{patch}", "../".repeat(30)), "../versions/link.yaml", "../.git/config"] {
        project.write("site/kustomization.yaml", site(path));
        let run = project.json(".");
        assert_listed(&run, "leads out of the repository");
        assert!(!format!("{run:?}").contains("CANARY"), "{run:?}");
    }
}

#[needs::test("git", "kustomize")]
fn an_unchanged_root_is_rendered_only_if_a_rule_looks_into_it() {
    let of = |name: &str, path| {
        kustomization(
            &format!("{name}-{path}"),
            path,
            &format!("postBuild: {{substitute: {{name: {name}, version: 4.18.5}}}}"),
        )
    };
    let project = repository(vec![
        ("cluster/c.yaml", cluster("${version}").replace("prod", "'site-${name}'")),
        ("pool/p.yaml", pool("${version}").replace("prod", "'site-${name}'")),
        ("flux/east.yaml", of("east", "cluster")),
        ("flux/west.yaml", of("west", "cluster")),
        ("flux/pool.yaml", of("east", "pool")),
    ]);
    replace(&project, "flux/pool.yaml", "4.18.5", "4.19.2");
    assert_eq!(project.denials(CHECK), ["pool-version-skew flux/pool.yaml:7"]);
    assert!(project.check(CHECK).stdout.contains("Left out 1 root"));
}

/// `--strict` renders every root.
#[needs::test("git", "kustomize", "helm")]
fn rendering_only_some_roots_gives_the_denials_of_rendering_all() {
    let mut random = fastrand::Rng::with_seed(25);
    let of = |name: &str, path, version: &str| {
        kustomization(
            &format!("{name}-{path}"),
            path,
            &format!("postBuild: {{substitute: {{id: '{name}', version: {version}}}}}"),
        )
    };
    let of_chart = |name: &str, version| {
        release(name, &format!("targetNamespace: a\nvalues: {{id: '{name}', version: {version}}}"))
    };
    let placed = |manifest: String| manifest.replace("metadata: {", "metadata: {namespace: a, ");
    let project = with_chart(vec![
        (
            "chart/templates/cluster.yaml",
            cluster("{{ .Values.version }}").replace("prod", r#"'{{ printf "site-%s" .Values.id }}'"#),
        ),
        (
            "pool/p.yaml",
            placed(pool("${version}").replace("prod", "site-${id}").replace("workers", "'pool-${id}'")),
        ),
    ]);
    let mut write = |name: &str, is_cluster: bool| {
        let version = ["4.17.1", "4.18.5", "4.19.2"][random.usize(..3)];
        let text = if is_cluster { of_chart(name, version) } else { of(name, "pool", version) };
        project.write(&format!("flux/{name}-{is_cluster}.yaml"), text);
    };
    let all: Vec<_> =
        ["east", "west", "7"].into_iter().flat_map(|name| [(name, true), (name, false)]).collect();
    all.iter().for_each(|(name, is_cluster)| write(name, *is_cluster));
    project.commit();
    let mut denied = 0;
    for (name, is_cluster) in all {
        write(name, is_cluster);
        let about_versions = |arguments: &str| {
            let mut found = project.json(arguments).fields(&["rule", "name", "message"]);
            found.retain(|it| it.starts_with("pool-version-skew") || it.starts_with("stranded-pool"));
            found
        };
        let found = about_versions(CHECK);
        assert_eq!(found, about_versions(&format!("--strict {CHECK}")));
        denied += found.len();
        project.git("checkout --quiet .");
    }
    assert!(denied > 0);
}

#[needs::test("git", "kustomize")]
fn history_is_searched_through_a_variable() {
    let files =
        vec![("base/c.yaml", pair("${version}")), ("flux/vars.yaml", config_map("vars", "version: 4.18.5"))];
    let project = with_variable(FROM_VARS, files);
    replace(&project, "flux/vars.yaml", "4.18.5", "4.19.2");
    project.commit();
    replace(&project, "flux/vars.yaml", "4.19.2", "4.18.5");
    assert_eq!(project.denials(CHECK), CLEAN);
    replace(&project, "flux/vars.yaml", "4.18.5", "4.17.5");
    assert_eq!(project.json(CHECK).code, 1);
}

#[needs::test("git", "kustomize")]
fn a_fault_of_the_machine_is_no_gap() {
    let project =
        repository(vec![("base/c.yaml", cluster("4.18.5")), ("flux/k.yaml", kustomization("k", "base", ""))]);
    crate::project::Run::of(project.checker(".").env("TMPDIR", "/nonexistent"))
        .assert_refused("temporary folder");
}
