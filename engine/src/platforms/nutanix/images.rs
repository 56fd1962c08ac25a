//! The images in the topology variables of Nutanix's runtime extensions.

use crate::read::{ShortList, Text, view};

/// The variable that describes workers. Each deployment may override the cluster's.
pub const WORKER_CONFIG: &str = "workerConfig";

view! {
    pub struct MachineDetails { "image" => image: ImageName, "imageLookup" => lookup: ImageLookup }

    pub struct ImageName { "name" => name: Text, "uuid" => uuid: Text }

    pub struct ImageLookup { "format" => format: Text }

    pub struct NodeConfig { "nutanix" => nutanix: NodeDetails }

    pub struct NodeDetails { "machineDetails" => machine: MachineDetails }

    pub struct WorkerVariables { "overrides" => overrides: ShortList<WorkerVariable> }

    pub struct WorkerVariable { "name" => name: Text, "value" => value: NodeConfig }
}
