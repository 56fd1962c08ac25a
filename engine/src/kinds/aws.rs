use super::Metadata;
use crate::view::{Opaque, Optional, Text, view};

view! {
    pub struct AwsMachine { "metadata" => metadata: Metadata, "spec" => spec: AwsMachineSpec }

    pub struct AwsMachineSpec {
        "tenancy" => tenancy: Text,
        "hostID" => host_id: Text,
        "hostAffinity" => host_affinity: Text,
        "dynamicHostAllocation" => dynamic_host_allocation: Optional<Opaque>,
    }

    pub struct AwsMachineTemplate { "metadata" => metadata: Metadata, "spec" => spec: AwsMachineTemplateSpec }

    pub struct AwsMachineTemplateSpec { "template" => template: AwsMachineResource }

    pub struct AwsMachineResource { "spec" => spec: AwsMachineSpec }
}
