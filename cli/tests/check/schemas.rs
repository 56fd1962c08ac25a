//! What the API server and the providers' webhooks would refuse. `make cluster-test` tries schemas beside a real one.

use expect_test::expect;
use serde_json::{Value, json};
use testbed::objects::{patched, without_status};

use crate::project::{CLEAN, Project};

const CRD: &str = r#"apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.infrastructure.cluster.x-k8s.io}
spec:
  group: infrastructure.cluster.x-k8s.io
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1alpha1, served: false}
  - name: v1
    served: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [size]
            x-kubernetes-validations:
            - {rule: "!has(oldSelf.id) || has(self.id)", message: id cannot be removed}
            - {rule: self.min <= self.max, fieldPath: .min, messageExpression: "'max is ' + string(self.max)"}
            properties:
              size: {type: string, enum: [Small, Large]}
              id: {type: string}
              min: {type: integer, default: 1}
              max: {type: integer, default: 3}
              channel: {type: string, maxLength: 5}
              block: {type: string, format: cidr}
              elsewhere: {$ref: "file:///no/such/schema.json"}
              region: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: region is fixed}]}
              order: {type: array, x-kubernetes-validations: [{rule: "self.sortBy(a, a) == self"}]}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port]
                items:
                  type: object
                  properties:
                    port: {type: integer}
                    name: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
"#;

const OUR_RULES: [&str; 4] = ["crd-schema", "provider-webhook", "template-edit", "missing-reference"];
const INFRASTRUCTURE: &str = "infrastructure.cluster.x-k8s.io/v1beta2";

fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": "clusters"}, "spec": spec})
}

fn merge(mut object: Value, patch: &Value) -> Value {
    json_patch::merge(&mut object, patch);
    object
}

fn widget(spec: Value) -> Value {
    object("infrastructure.cluster.x-k8s.io/v1", "Widget", "a", merge(json!({"size": "Small"}), &spec))
}

fn healthy(name: &str, spec: Value) -> Value {
    without_status(patched(name, json!({"spec": spec})))
}

fn file(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{object:#}\n")).collect()
}

/// The findings of these four rules, each as `severity rule path: message`.
#[track_caller]
fn said(project: &Project, arguments: &str) -> Vec<String> {
    let run = project.json(arguments);
    assert_ne!(run.code, 2, "{run:?}");
    let findings = run.fields(&["severity", "rule", "path"]).into_iter().zip(run.fields(&["message"]));
    let ours = findings.filter(|(head, _)| OUR_RULES.iter().any(|rule| head.contains(rule)));
    ours.map(|(head, message)| format!("{head}: {message}")).collect()
}

fn heads(findings: Vec<String>) -> Vec<String> {
    findings.iter().map(|finding| finding.split(": ").next().unwrap().to_owned()).collect()
}

/// With no earlier objects, the others are judged as new.
#[track_caller]
fn of_update(earlier: &[Value], now: &[Value]) -> Vec<String> {
    let project =
        Project::with(&[("crd.yaml", CRD), ("earlier.yaml", &file(earlier)), ("now.yaml", &file(now))]);
    let previous = if earlier.is_empty() { "" } else { "--previous earlier.yaml" };
    said(&project, &format!("--crds crd.yaml {previous} now.yaml"))
}

#[track_caller]
fn of_commit(earlier: &[Value], now: &[Value]) -> Vec<String> {
    let project = Project::committed(&[("a.yaml", file(earlier))]);
    project.write("a.yaml", file(now));
    said(&project, "--base main .")
}

#[test]
fn a_new_object_is_told_each_mistake_and_its_cure() {
    let mistakes = [
        json!({"chanel": "a"}),
        json!({"size": "small"}),
        json!({"size": null}),
        json!({"min": "2", "id": 7}),
        json!({"block": "10.0.0.0"}),
        json!({"min": 4}),
        json!({"ports": [{"port": 1}, {"port": 1}]}),
        json!({"order": [2, 1]}),
        json!({"block": "${BLOCK}"}),
    ];
    let findings: Vec<_> = mistakes.into_iter().flat_map(|spec| of_update(&[], &[widget(spec)])).collect();
    expect![[r#"
        deny crd-schema spec.chanel: the schema has no such field; write channel
        deny crd-schema spec.size: "small" is not allowed here; write "Small"
        deny crd-schema spec.size: this field is required; add it
        deny crd-schema spec.id: 7 is not text; put it in quotes
        deny crd-schema spec.min: "2" is not a whole number; remove the quotes
        deny crd-schema spec.block: "10.0.0.0" does not have the format cidr; write it like 10.0.0.0/16
        deny crd-schema spec.min: max is 3; change it so that this rule of the schema holds
        deny crd-schema spec.ports[1]: an earlier entry of this list has port 1 too; keep one of them
        unverified crd-schema spec.order: not checked: spec.order: the checker cannot evaluate the rule "self.sortBy(a, a) == self", which uses sortBy
        unverified crd-schema spec.block: not checked: spec.block: it does not fit the schema as it stands, but has a placeholder in it"#]].assert_eq(&findings.join("\n"));
}

#[test]
fn metadata_and_the_api_version_are_checked_and_a_status_and_a_ref_are_not() {
    let with = |patch| heads(of_update(&[], &[merge(widget(json!({})), &patch)]));
    assert_eq!(with(json!({"status": {"ready": 1}, "spec": {"elsewhere": 1}})), CLEAN);
    assert_eq!(with(json!({"metadata": {"labels": {"tier": 1}}})), ["deny crd-schema metadata.labels.tier"]);
    assert_eq!(with(json!({"metadata": {"name": "Web"}})), ["deny crd-schema metadata.name"]);
    let retired = json!({"apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha1"});
    assert_eq!(with(retired), ["deny crd-schema apiVersion"]);
}

#[test]
fn an_update_is_held_to_transition_rules_but_not_to_old_mistakes() {
    let old = json!({"region": "a", "channel": "too long", "typo": 1, "ports": [{"port": 1, "name": "a"}, {"port": 2, "name": "b"}]});
    let with = |patch| heads(of_update(&[widget(old.clone())], &[widget(merge(old.clone(), &patch))]));
    assert_eq!(with(json!({"ports": [{"port": 2, "name": "b"}, {"port": 1, "name": "a"}]})), CLEAN);
    assert_eq!(with(json!({"ports": [{"port": 2, "name": "a"}]})), ["deny crd-schema spec.ports[0].name"]);
    assert_eq!(with(json!({"region": "b"})), ["deny crd-schema spec.region"]);
    assert_eq!(with(json!({"channel": "still too long"})), ["deny crd-schema spec.channel"]);
}

#[test]
fn a_field_that_a_controller_wrote_is_not_taken_for_removed() {
    let (written, now) = (widget(json!({"id": "a"})), [widget(json!({"min": 2}))]);
    let live = merge(written.clone(), &json!({"metadata": {"uid": "1"}}));
    assert_eq!(of_update(&[live], &now), CLEAN);
    assert_eq!(heads(of_update(&[written], &now)), ["deny crd-schema spec"]);
}

#[test]
fn a_field_that_a_mutating_webhook_fills_in_is_not_missing() {
    let spec = json!({"type": "object", "required": ["selector", "clusterName"], "x-kubernetes-preserve-unknown-fields": true});
    let version = json!({"name": "v1beta2", "served": true, "schema": {"openAPIV3Schema": {"properties": {"spec": spec}}}});
    let names = json!({"kind": "MachineDeployment", "plural": "machinedeployments"});
    let crd = json!({"group": "cluster.x-k8s.io", "names": names, "versions": [version]});
    let crd = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "a", crd);
    let workers = healthy("machinedeployment", json!({"selector": null, "clusterName": null}));
    assert_eq!(heads(of_update(&[], &[crd, workers])), ["deny crd-schema spec.clusterName"]);
}

#[test]
fn with_no_crds_one_note_says_so_and_a_bad_copy_is_an_error() {
    let project =
        Project::with(&[("a.yaml", file(&[widget(json!({"typo": 1}))])), ("empty.yaml", String::new())]);
    assert_eq!(project.check("a.yaml").stderr.matches("schemas were not checked").count(), 1);
    project.check("--crds empty.yaml a.yaml").assert_refused("holds no CustomResourceDefinition");
    project.check("--crds absent a.yaml").assert_refused("--crds: absent");
    project.write("broken.yaml", format!("{CRD}  ]"));
    project.check("--crds broken.yaml a.yaml").assert_refused("broken.yaml:");
}

#[test]
fn settings_and_waivers_hold_for_any_kind() {
    let waiver = json!({"metadata": {"annotations": {"cluster-lifecycle-policy/skip": "crd-schema"}}});
    let bad = widget(json!({"typo": 1}));
    let project = Project::with(&[
        ("crd.yaml", CRD.to_owned()),
        ("waived.yaml", file(&[merge(bad.clone(), &waiver)])),
        ("bad.yaml", file(&[bad])),
        ("settings.yaml", "rules: {crd-schema: warn}".to_owned()),
    ]);
    assert_eq!(project.verdicts("--crds crd.yaml waived.yaml"), ["skipped crd-schema a"]);
    assert_eq!(project.verdicts("--crds crd.yaml --settings settings.yaml bad.yaml"), ["warn crd-schema a"]);
}

#[needs::test("git")]
fn a_change_cannot_loosen_the_crd_that_judges_it() {
    let project = Project::committed(&[("crds/a.yaml", CRD), ("fleet/a.yaml", &file(&[widget(json!({}))]))]);
    project.write("fleet/a.yaml", file(&[widget(json!({"channel": "too long"}))]));
    project.write("crds/a.yaml", CRD.replace("maxLength: 5", "maxLength: 50"));
    for arguments in ["--base main .", "--base main --crds crds fleet"] {
        assert_eq!(heads(said(&project, arguments)), ["deny crd-schema spec.channel"]);
    }
    assert_eq!(said(&project, "."), CLEAN);
    project.remove("crds/a.yaml");
    assert_eq!(heads(said(&project, "--base main .")), ["deny crd-schema spec.channel"]);
}

#[cfg(unix)]
#[needs::test("git")]
fn a_link_among_the_crds_may_not_leave_the_repository() {
    let outside = Project::with(&[("crd.yaml", CRD)]);
    let project = Project::committed(&[("a.yaml", file(&[widget(json!({}))]))]);
    project.link("crds/a.yaml", outside.path("crd.yaml"));
    project.check("--crds crds a.yaml").assert_refused("leads out of the repository");
}

#[needs::test("git", "kustomize")]
fn roots_that_the_change_leaves_alone_still_give_crds_and_references() {
    let template = healthy("awsmachinetemplate", json!({}));
    let project = Project::committed(&[
        ("crds/kustomization.yaml", "resources: [a.yaml]"),
        ("crds/a.yaml", CRD),
        ("pools/kustomization.yaml", "resources: [a.yaml]"),
        ("pools/a.yaml", &file(&[healthy("machinedeployment", json!({}))])),
        ("a.yaml", &file(&[template])),
    ]);
    project.write("a.yaml", file(&[widget(json!({"typo": 1}))]));
    let mut found = heads(said(&project, "--base main ."));
    found.sort();
    assert_eq!(
        found,
        ["deny crd-schema spec.typo", "deny missing-reference spec.template.spec.infrastructureRef.name"]
    );
}

#[test]
fn webhooks_refuse_these_updates_and_take_the_others() {
    let aws = |kind: &str, spec| object(INFRASTRUCTURE, kind, "a", spec);
    let plane = healthy(
        "kubeadmcontrolplane",
        json!({"kubeadmConfigSpec": {"clusterConfiguration": {"certificatesDir": "/a", "dns": {"imageTag": "v1.11.3"}}}}),
    );
    let configured = |patch| json!({"kubeadmConfigSpec": {"clusterConfiguration": patch}});
    let surge = |surge| json!({"rollout": {"strategy": {"rollingUpdate": {"maxSurge": surge}}}});
    let (cluster, workers) = (healthy("cluster-kubeadm", json!({})), healthy("machinedeployment", json!({})));
    let network = aws(
        "AWSCluster",
        json!({"region": "a", "network": {"vpc": {"id": "a"}}, "identityRef": {"name": "a"}}),
    );
    let eks = healthy("awsmanagedcontrolplane", json!({"accessConfig": {"authenticationMode": "api"}}));
    let group = aws("AWSManagedMachinePool", json!({"diskSize": 20, "subnetIDs": ["a"]}));
    for (earlier, patch, refused) in [
        (&plane, json!({"replicas": 5, "version": "1.33.0"}), ""),
        (&plane, json!({"replicas": 2}), "replicas"),
        (&plane, json!({"version": "v1.33"}), "version"),
        (&plane, surge(0), ""),
        (&plane, surge(2), "maxSurge"),
        (&plane, configured(json!({"certificatesDir": "/b"})), "certificatesDir"),
        (&plane, configured(json!({"etcd": {"external": {"endpoints": ["a"]}}})), "external"),
        (&plane, configured(json!({"dns": {"imageTag": "v1.10.1"}})), "imageTag"),
        (&cluster, json!({"infrastructureRef": {"name": "other"}}), ""),
        (&cluster, json!({"infrastructureRef": null}), "infrastructureRef"),
        (&cluster, json!({"topology": {"classRef": {"name": "a"}, "version": "v1.33.1"}}), "topology"),
        (&workers, json!({"template": {"spec": {"clusterName": "other"}}}), "clusterName"),
        (&workers, json!({"template": {"spec": {"bootstrap": null}}}), "bootstrap"),
        (&workers, json!({"template": {"metadata": null}}), ""),
        (&workers, json!({"selector": {"matchLabels": {"tier": "a"}}}), "selector"),
        (&workers, surge(0), "maxSurge"),
        (&network, json!({"region": "b"}), "region"),
        (&network, json!({"network": null, "identityRef": null, "controlPlaneEndpoint": {"host": "a"}}), ""),
        (&network, json!({"controlPlaneLoadBalancer": {"scheme": "internet-facing"}}), ""),
        (&network, json!({"controlPlaneLoadBalancer": {"name": "a"}}), "name"),
        (&eks, json!({"accessConfig": {"authenticationMode": "config_map"}}), "authenticationMode"),
        (&eks, json!({"network": {"vpc": {"ipv6": {}}}}), "ipv6"),
        (&group, json!({"subnetIDs": ["a", "b"]}), "subnetIDs"),
        (&group, json!({"scaling": {"minSize": 3, "maxSize": 2}}), "maxSize"),
    ] {
        let now = merge(earlier.clone(), &json!({"spec": patch}));
        let found = heads(of_update(std::slice::from_ref(earlier), &[now]));
        let is_expected = |it: &String| it.starts_with("deny provider-webhook") && it.ends_with(refused);
        assert!(
            found.len() == usize::from(!refused.is_empty()) && found.iter().all(is_expected),
            "{patch}: {found:?}"
        );
    }
}

fn class(spec: Value) -> Value {
    let variables = json!([
        {"name": "region", "required": true, "schema": {"openAPIV3Schema": {"type": "string", "enum": ["east", "west"]}}},
        {"name": "tier", "required": true, "schema": {"openAPIV3Schema": {"type": "integer", "default": 1}}},
    ]);
    let own = json!({"variables": variables, "workers": {"machineDeployments": [{"class": "general"}]}});
    object("cluster.x-k8s.io/v1beta2", "ClusterClass", "basic", merge(own, &spec))
}

fn topology(patch: Value) -> Value {
    let own = json!({
        "classRef": {"name": "basic"},
        "version": "v1.33.4",
        "variables": [{"name": "region", "value": "east"}],
        "workers": {"machineDeployments": [{"name": "a", "class": "general"}]},
    });
    object("cluster.x-k8s.io/v1beta2", "Cluster", "web", json!({"topology": merge(own, &patch)}))
}

#[test]
fn a_topology_is_held_to_its_class() {
    let with = |of_class: Value, patch| {
        heads(of_update(&[class(of_class.clone()), topology(json!({}))], &[class(of_class), topology(patch)]))
    };
    let denied = |path| [format!("deny provider-webhook spec.topology.{path}")];
    let listed = json!({"kubernetesVersions": ["v1.33.4", "v1.34.1", "v1.35.1"]});
    assert_eq!(with(listed.clone(), json!({"version": "v1.35.1"})), CLEAN);
    assert_eq!(with(listed, json!({"version": "v1.34.2"})), denied("version"));
    assert_eq!(with(json!({}), json!({"version": "v1.33.1"})), denied("version"));
    assert_eq!(with(json!({}), json!({"variables": []})), denied("variables"));
    let variable =
        |name| json!({"variables": [{"name": "region", "value": "east"}, {"name": name, "value": "a"}]});
    assert_eq!(with(json!({}), variable("tier")), denied("variables[1].value"));
    assert_eq!(with(json!({}), variable("other")), denied("variables[1].name"));
    assert_eq!(
        with(json!({"patches": [{"external": {"discoverVariablesExtension": "a"}}]}), variable("other")),
        CLEAN
    );
    let unknown = json!({"workers": {"machineDeployments": [{"name": "a", "class": "genral"}]}});
    assert_eq!(with(json!({}), unknown), denied("workers.machineDeployments[0].class"));
}

#[needs::test("git")]
fn a_skipped_minor_is_denied_once() {
    let plane = |version| file(&[healthy("kubeadmcontrolplane", json!({"version": version}))]);
    let project = Project::committed(&[("a.yaml", plane("v1.33.1"))]);
    project.write("a.yaml", plane("v1.35.1"));
    project.write("settings.yaml", "rules: {upgrade-path: ignore}");
    assert_eq!(project.denials("--base main a.yaml").len(), 1);
    assert_eq!(
        heads(said(&project, "--base main --settings settings.yaml a.yaml")),
        ["deny provider-webhook spec.version"]
    );
}

#[needs::test("git")]
fn an_edited_template_is_refused_or_reaches_no_machine() {
    let edit = |name, spec| healthy(name, json!({"template": {"spec": spec}}));
    let workers = |version| edit("machinedeployment", json!({"version": version}));
    let with = |name, spec, version| {
        of_commit(&[workers("v1.33.1"), edit(name, json!({}))], &[workers(version), edit(name, spec)])
    };
    let command = json!({"preKubeadmCommands": ["true"]});
    let findings = [
        with("awsmachinetemplate", json!({"instanceType": "m6i.2xlarge"}), "v1.33.1"),
        with("awsmachinetemplate", json!({"tenancy": "default"}), "v1.33.1"),
        with("awsmachinetemplate", json!({"instanceMetadataOptions": {"httpTokens": "required"}}), "v1.33.1"),
        with("kubeadmconfigtemplate", command.clone(), "v1.33.1"),
    ];
    expect![[r#"
        deny provider-webhook spec.template.spec.instanceType: the provider refuses an edit of this AWSMachineTemplate; make the edit in a copy named web-md-0-v2, and put that name in spec.template.spec.infrastructureRef.name of MachineDeployment web-md-0
        unverified provider-webhook spec.template.spec.tenancy: not checked: spec.template.spec.tenancy: the provider refuses an edit of this AWSMachineTemplate, unless this value is its default; make the edit in a copy named web-md-0-v2, and put that name in spec.template.spec.infrastructureRef.name of MachineDeployment web-md-0
        warn template-edit spec.template.spec.instanceMetadataOptions: an edit of a template reaches no existing machine, so old and new machines will differ; make the edit in a copy named web-md-0-v2, and put that name in spec.template.spec.infrastructureRef.name of MachineDeployment web-md-0
        warn template-edit spec.template.spec.preKubeadmCommands: an edit of a template reaches no existing machine, so old and new machines will differ; make the edit in a copy named web-md-0-v2, and put that name in spec.template.spec.bootstrap.configRef.name of MachineDeployment web-md-0"#]].assert_eq(&findings.concat().join("\n"));

    assert_eq!(with("kubeadmconfigtemplate", command.clone(), "v1.33.2"), CLEAN);
    let reference = json!({"templateRef": {"kind": "KubeadmConfigTemplate", "name": "web-md-0"}});
    let class =
        class(json!({"workers": {"machineDeployments": [{"class": "general", "bootstrap": reference}]}}));
    let in_class = |spec| [class.clone(), edit("kubeadmconfigtemplate", spec)];
    assert_eq!(of_commit(&in_class(json!({})), &in_class(command)), CLEAN);
}

#[needs::test("git")]
fn what_is_still_named_may_not_be_removed() {
    let [cluster, pool] = ["hostedcluster", "nodepool"].map(|name| healthy(name, json!({})));
    let missing = |path| [format!("deny missing-reference spec.{path}")];
    assert_eq!(heads(of_commit(&[cluster, pool.clone()], &[pool])), missing("clusterName"));

    let (both, web) = ([class(json!({})), topology(json!({}))], topology(json!({})));
    assert_eq!(heads(of_commit(&both, std::slice::from_ref(&web))), missing("topology.classRef.name"));
    let renamed = class(json!({"workers": {"machineDeployments": [{"class": "other"}]}}));
    assert_eq!(
        heads(of_commit(&both, &[renamed.clone(), web])),
        missing("topology.workers.machineDeployments[0].class")
    );
    let follows = topology(json!({"workers": {"machineDeployments": [{"name": "a", "class": "other"}]}}));
    assert_eq!(of_commit(&both, &[renamed, follows]), CLEAN);
}

#[needs::test("git")]
fn a_namesake_in_another_folder_does_not_stand_in_for_a_removed_template() {
    let [workers, template] =
        ["machinedeployment", "awsmachinetemplate"].map(|name| healthy(name, json!({})));
    let both = file(&[workers.clone(), template]);
    let project = Project::committed(&[("east/a.yaml", &both), ("west/a.yaml", &both)]);
    project.write("east/a.yaml", file(&[workers]));
    let denials = project.denials("--base main .");
    assert!(denials.len() == 1 && denials[0].starts_with("missing-reference east/a.yaml"), "{denials:?}");
}
