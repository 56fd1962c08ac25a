//! The kinds that describe an EC2 instance.

use crate::model::{Metadata, Object, Resource, resource};
use crate::read::{Opaque, Optional, Status, Text, view};

const GROUP: &str = "infrastructure.cluster.x-k8s.io";
const GENERATED_BY: &[&str] = &["cluster.x-k8s.io/cloned-from-name", "hypershift.openshift.io/nodePool"];

view! {
    pub struct AwsMachine {
        "metadata" => metadata: Metadata,
        "spec" => spec: Instance,
        "status" => status: Status<Opaque>,
    }

    pub struct AwsMachineTemplate {
        "metadata" => metadata: Metadata,
        "spec" => spec: AwsMachineTemplateSpec,
        "status" => status: Status<Opaque>,
    }

    pub struct AwsMachineTemplateSpec { "template" => template: AwsMachineResource }

    pub struct AwsMachineResource { "spec" => spec: Instance }

    pub struct Instance {
        "tenancy" => tenancy: Text,
        "hostID" => host_id: Text,
        "hostAffinity" => host_affinity: Text,
        "dynamicHostAllocation" => dynamic_host_allocation: Optional<Opaque>,
    }
}

resource! {
    AwsMachine: "AWSMachine", "awsmachines",
    group: GROUP,
    versions: &["v1beta2"],
    defaults: &[("/spec", "hostAffinity", r#""default""#)],
    generated_by: GENERATED_BY,
}

resource! {
    AwsMachineTemplate: "AWSMachineTemplate", "awsmachinetemplates",
    group: GROUP,
    versions: &["v1beta2"],
    defaults: &[("/spec/template/spec", "hostAffinity", r#""default""#)],
    generated_by: GENERATED_BY,
}

impl Object for AwsMachine {}
impl Object for AwsMachineTemplate {}

pub trait HasInstance: Resource {
    /// What the paths of the instance's fields start with.
    const PREFIX: &'static str;

    fn instance(&self) -> &Instance;
}

impl HasInstance for AwsMachine {
    const PREFIX: &str = "spec.";

    fn instance(&self) -> &Instance {
        &self.spec
    }
}

impl HasInstance for AwsMachineTemplate {
    const PREFIX: &str = "spec.template.spec.";

    fn instance(&self) -> &Instance {
        &self.spec.template.spec
    }
}
