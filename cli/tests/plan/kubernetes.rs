//! Plans for Cluster API, from the releases on offer.

use serde_json::{Value, json};
use testbed::objects::merge;

use crate::repository::Repository;
use crate::site::{Run, Site, assert_says, course, graph, values};

const RELEASES: &str = "
- {version: v1.33.1, images: {ubuntu: ami-0133, gpu: ami-0933}}
- {version: v1.33.4, images: {ubuntu: ami-1133, gpu: ami-1933}}
- {version: v1.34.0, images: {ubuntu: ami-1134}}
- {version: v1.34.1, images: {ubuntu: ami-0134, gpu: ami-0934}}
- {version: v1.35.1, images: {ubuntu: ami-0135, gpu: ami-0935}}
";

fn object(group: &str, kind: &str, name: &str, spec: Value) -> Value {
    let metadata = json!({"name": name, "namespace": "clusters"});
    json!({"apiVersion": format!("{group}cluster.x-k8s.io/v1beta2"), "kind": kind, "metadata": metadata, "spec": spec})
}

fn reference(group: &str, kind: &str, name: &str) -> Value {
    json!({"apiGroup": format!("{group}.cluster.x-k8s.io"), "kind": kind, "name": name})
}

fn template(name: &str, image: Option<&str>) -> Value {
    let spec = json!({"template": {"spec": {"instanceType": "m6i.large", "ami": {"id": image}}}});
    object("infrastructure.", "AWSMachineTemplate", name, spec)
}

fn worker(kind: &str, name: &str, version: &str, infrastructure: &str) -> Value {
    let spec = json!({
        "clusterName": "web", "version": version,
        "bootstrap": {"configRef": reference("bootstrap", "KubeadmConfigTemplate", "join")},
        "infrastructureRef": reference("infrastructure", infrastructure, name),
    });
    object("", kind, name, json!({"clusterName": "web", "template": {"spec": spec}}))
}

/// The Cluster `web`, its control plane `plane` and its MachineDeployment `md`, and then their templates.
fn web(version: &str, workers: &str, images: [Option<&str>; 2]) -> Vec<Value> {
    let machines =
        json!({"spec": {"infrastructureRef": reference("infrastructure", "AWSMachineTemplate", "plane")}});
    vec![
        object(
            "",
            "Cluster",
            "web",
            json!({"controlPlaneRef": reference("controlplane", "KubeadmControlPlane", "plane")}),
        ),
        object(
            "controlplane.",
            "KubeadmControlPlane",
            "plane",
            json!({"version": version, "machineTemplate": machines}),
        ),
        worker("MachineDeployment", "md", workers, "AWSMachineTemplate"),
        object("bootstrap.", "KubeadmConfigTemplate", "join", json!({"template": {"spec": {}}})),
        template("plane", images[0]),
        template("md", images[1]),
    ]
}

fn run(objects: &[Value], releases: &str, target: &str) -> Run {
    let site = Site::new(objects, &graph(""));
    site.write("releases.yaml", releases)
        .run(&format!("--format json --releases releases.yaml --to {target}"))
}

fn plan(objects: &[Value], target: &str) -> Value {
    run(objects, RELEASES, target).first()
}

#[test]
fn the_control_plane_goes_first_through_each_minor() {
    let planned = |version, workers, target| course(&plan(&web(version, workers, [None; 2]), target));
    assert_eq!(
        planned("v1.33.1", "v1.33.1", "1.35"),
        "ready: plane v1.34.1, md v1.34.1, plane v1.35.1, md v1.35.1"
    );
    assert_eq!(planned("v1.34.1", "v1.33.1", "v1.35.1"), "ready: md v1.34.1, plane v1.35.1, md v1.35.1");
    assert_eq!(planned("v1.33.1", "v1.33.1", "1.34 --avoid v1.34.1"), "ready: plane v1.34.0, md v1.34.0");
    assert_eq!(planned("v1.34.0", "v1.33.1", "latest-patch"), "ready: plane v1.34.1");
    assert_eq!(planned("v1.33.1", "v1.33.1", "latest-patch"), "ready: plane v1.33.4, md v1.33.4");
    assert_eq!(planned("v1.35.0", "v1.35.0", "1.35"), "done");
    assert_eq!(planned("v1.33.1", "v1.33.1", "1.36"), "blocked");
}

#[test]
fn a_pinned_image_gets_a_new_template_with_the_image_of_the_same_name() {
    let planned = plan(&web("v1.33.1", "v1.33.1", [Some("ami-0133"), Some("ami-0933")]), "1.35");
    assert_eq!(
        values(&planned, "spec.template.spec.infrastructureRef.name"),
        ["", "md-v1-34-1", "", "md-v1-35-1"]
    );
    let changes = json!([{"field": "spec.template.spec.ami.id", "value": "ami-0935"}]);
    let expected = json!({"kind": "AWSMachineTemplate", "name": "md-v1-35-1", "copyOf": "md-v1-34-1", "changes": changes});
    assert_eq!(planned["steps"][3]["template"], expected);
    assert_eq!(planned["steps"][3]["warnings"], json!([]));
}

#[test]
fn an_image_is_never_guessed_or_left_behind() {
    for target in ["1.34", "latest-patch"] {
        let planned = plan(&web("v1.33.1", "v1.33.1", [None, Some("ami-0777")]), target);
        assert_says(
            &planned["blockers"],
            "the AWSMachineTemplate md pins an image that --releases does not list",
        );
    }
    let gpu = web("v1.33.1", "v1.33.1", [None, Some("ami-0933")]);
    assert_says(&plan(&gpu, "1.34.0")["blockers"], "no image \"gpu\" for v1.34.0");
    assert_says(&plan(&gpu[..5], "1.34")["blockers"], "is not among the inputs");
    assert_says(
        &plan(&[gpu, vec![template("md-v1-34-1", None)]].concat(), "1.34")["blockers"],
        "rename or remove it",
    );
}

#[test]
fn a_pools_own_image_is_changed_in_place() {
    let pool = object(
        "infrastructure.",
        "AWSMachinePool",
        "mp",
        json!({"awsLaunchTemplate": {"ami": {"id": "ami-0133"}}}),
    );
    let mut objects = web("v1.34.1", "v1.34.1", [None; 2]);
    objects.extend([worker("MachinePool", "mp", "v1.33.1", "AWSMachinePool"), pool]);
    let planned = plan(&objects, "1.34");
    assert_eq!(values(&planned, "spec.awsLaunchTemplate.ami.id"), ["", "ami-0134"]);
    assert_eq!(planned["steps"][0]["warnings"], json!([]));
}

#[test]
fn a_version_is_spelled_as_its_provider_wants() {
    let versions = |kind, version, releases| {
        let mut objects = web(version, "v1.33.1", [None; 2]);
        objects[0]["spec"]["controlPlaneRef"]["kind"] = json!(kind);
        objects[1] = object("controlplane.", kind, "plane", json!({"version": version}));
        objects[5]["spec"]["template"]["spec"]["ami"] = json!({"eksLookupType": "AmazonLinux2023"});
        let planned = run(&objects, releases, "1.34").first();
        [values(&planned, "spec.version").concat(), values(&planned, "spec.template.spec.version").concat()]
    };
    assert_eq!(versions("AWSManagedControlPlane", "1.33", RELEASES), ["1.34", "v1.34.1"]);
    assert_eq!(versions("RKE2ControlPlane", "v1.33.1+rke2r1", RELEASES), ["v1.34.1+rke2r1"; 2]);
    assert_eq!(
        versions("RKE2ControlPlane", "v1.33.1+rke2r1", "- version: v1.34.1+rke2r3"),
        ["v1.34.1+rke2r3"; 2]
    );
}

#[test]
fn a_topology_takes_one_step_for_each_minor_with_the_images_in_its_variables() {
    let topology = json!({"classRef": {"name": "basic"}, "version": "v1.33.1", "variables": [{"name": "ami", "value": "ami-0133"}]});
    let planned = plan(&[object("", "Cluster", "web", json!({"topology": topology}))], "1.35");
    assert_eq!(values(&planned, "spec.topology.version"), ["v1.34.1", "v1.35.1"]);
    assert_eq!(values(&planned, "spec.topology.variables[0].value"), ["ami-0134", "ami-0135"]);
}

#[test]
fn a_rollout_of_workers_is_an_upgrade_under_way() {
    let state = |status: Value| {
        let mut objects = web("v1.34.1", "v1.34.1", [None; 2]);
        objects[2] = merge(objects[2].clone(), &json!({"metadata": {"generation": 2}, "status": status}));
        plan(&objects, "1.35")["state"].clone()
    };
    assert_eq!(state(json!({"observedGeneration": 2, "replicas": 3, "upToDateReplicas": 3})), "ready");
    assert_eq!(state(json!({"observedGeneration": 1, "replicas": 3, "upToDateReplicas": 3})), "upgrading");
    assert_eq!(state(json!({"observedGeneration": 2, "replicas": 4, "updatedReplicas": 3})), "upgrading");
}

#[test]
fn a_fault_in_the_releases_names_its_line() {
    for (releases, cause) in [
        ("", "lists no release"),
        ("version: v1.34.1", "releases.yaml:1: this is no list"),
        ("- version: v1.34.1\n- version: 1.35", "releases.yaml:2: this release needs a whole version"),
        ("- version: v1.34.1\n- version: 1.34.1", "listed twice"),
        ("- version: v1.34.1\n  image: ami-1", "and not \"image\""),
        ("- version: v1.34.1\n  images: [ami-1]", "images is a map"),
        ("- version: v1.34.0-rc.1", "pre-release"),
    ] {
        run(&[], releases, "1.34").assert_refused(cause);
    }
    Site::new(&[], &graph("")).run("--to 1.34").assert_refused("needs --releases");
}

#[needs::test("git")]
fn a_new_template_is_written_after_the_old_one() {
    let template = |name: &str, image: &str| {
        format!(
            "apiVersion: infrastructure.cluster.x-k8s.io/v1beta2\r\nkind: AWSMachineTemplate\r\n\
             metadata: {{name: {name}, namespace: clusters}}\r\nspec:\r\n  template:\r\n    spec:\r\n\
             \x20     instanceType: m6i.large # enough\r\n      ami: {{id: \"{image}\"}}"
        )
    };
    // The control plane and the workers share one template.
    let mut objects = web("v1.33.1", "v1.33.1", [None; 2]);
    objects[2]["spec"]["template"]["spec"]["infrastructureRef"]["name"] = json!("plane");
    let repository = Repository::new(&[
        ("web.json", json!({"apiVersion": "v1", "kind": "List", "items": objects[..4]}).to_string()),
        ("machines.yaml", template("plane", "ami-0133")),
        ("releases.yaml", RELEASES.to_owned()),
    ]);
    assert_eq!(repository.carry_out("--to 1.35 --soak 0s --releases releases.yaml ."), 4);
    let all = [
        template("plane", "ami-0133"),
        template("plane-v1-34-1", "ami-0134"),
        template("plane-v1-35-1", "ami-0135"),
    ];
    assert_eq!(repository.read("machines.yaml"), all.join("\r\n---\r\n"));
    assert_eq!(repository.read("web.json").matches("plane-v1-35-1").count(), 2);
}
