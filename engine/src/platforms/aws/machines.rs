//! The kinds that describe an EC2 instance.

use crate::model::{Metadata, Object, Resource, resource};
use crate::read::{Flag, Integer, Known, Opaque, Optional, Status, Text, view};

const GROUP: &str = "infrastructure.cluster.x-k8s.io";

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
        "marketType" => market_type: Text,
        "spotMarketOptions" => spot_market_options: Optional<Opaque>,
        "capacityReservationId" => reservation_id: Text,
        "capacityReservationPreference" => reservation_preference: Text,
        "placementGroupName" => placement_group: Text,
        "placementGroupPartition" => placement_partition: Integer,
        "publicIP" => public_ip: Flag,
        "elasticIpPool" => elastic_ip_pool: Optional<ElasticIpPool>,
        "ami" => ami: Ami,
        "imageLookupFormat" => image_lookup_format: Text,
        "imageLookupOrg" => image_lookup_org: Text,
        "imageLookupBaseOS" => image_lookup_base_os: Text,
    }

    pub struct Ami { "id" => id: Text, "eksLookupType" => eks_lookup_type: Text }

    pub struct ElasticIpPool { "publicIpv4Pool" => pool: Text, "publicIpv4PoolFallbackOrder" => fallback_order: Text }

    pub struct AwsMachinePool {
        "metadata" => metadata: Metadata,
        "spec" => spec: AwsMachinePoolSpec,
        "status" => status: Status<Opaque>,
    }

    pub struct AwsMachinePoolSpec {
        "maxSize" => max_size: Integer,
        "awsLaunchTemplate" => launch_template: Instance,
        "mixedInstancesPolicy" => mixed_instances_policy: Optional<Opaque>,
    }

    /// An EKS node group.
    pub struct AwsManagedMachinePool {
        "metadata" => metadata: Metadata,
        "spec" => spec: NodeGroupSpec,
        "status" => status: Status<Opaque>,
    }

    pub struct NodeGroupSpec {
        "amiType" => ami_type: Text,
        "amiVersion" => ami_version: Text,
        "awsLaunchTemplate" => launch_template: Optional<Instance>,
    }
}

resource! {
    AwsMachine: "AWSMachine", "awsmachines",
    platform: "AWS",
    group: GROUP,
    versions: &["v1beta2"],
    defaults: r#"{"spec": {"hostAffinity": "default"}}"#,
    may_be_generated: true,
}

resource! {
    AwsMachineTemplate: "AWSMachineTemplate", "awsmachinetemplates",
    platform: "AWS",
    group: GROUP,
    versions: &["v1beta2"],
    defaults: r#"{"spec": {"template": {"spec": {"hostAffinity": "default"}}}}"#,
    may_be_generated: true,
}

resource! {
    AwsMachinePool: "AWSMachinePool", "awsmachinepools",
    platform: "AWS",
    group: GROUP,
    versions: &["v1beta2"],
    may_be_generated: true,
}

resource! {
    AwsManagedMachinePool: "AWSManagedMachinePool", "awsmanagedmachinepools",
    platform: "AWS",
    group: GROUP,
    versions: &["v1beta2"],
    defaults: r#"{"spec": {"amiType": "AL2_x86_64"}}"#,
    may_be_generated: true,
}

impl Instance {
    /// The field that puts the instance on the Spot market, if one does.
    pub fn spot_field(&self) -> Known<Option<&'static str>> {
        Ok(match self.market_type.is("Spot")? {
            true => Some("marketType"),
            false => self.spot_market_options.is_set()?.then_some("spotMarketOptions"),
        })
    }
}

impl Object for AwsMachinePool {}
impl Object for AwsManagedMachinePool {}
impl Object for AwsMachine {}
impl Object for AwsMachineTemplate {}

pub trait HasInstance: Resource {
    /// What the paths of the instance's fields start with.
    const PREFIX: &'static str;

    fn instance(&self) -> &Instance;
}

pub fn instance_changed<K: HasInstance>(old: &K, new: &K) -> bool {
    old.instance() != new.instance()
}

impl HasInstance for AwsMachinePool {
    const PREFIX: &str = "spec.awsLaunchTemplate.";

    fn instance(&self) -> &Instance {
        &self.spec.launch_template
    }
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
