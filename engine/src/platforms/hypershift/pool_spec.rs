//! The fields of a NodePool that rules read.

use super::cluster_spec::ReleaseImage;
use crate::read::{ShortList, Text, view};

view! {
    pub struct NodePoolSpec {
        "clusterName" => cluster_name: Text,
        "release" => release: ReleaseImage,
        "arch" => arch: Text,
    }

    pub struct NodePoolStatus { "version" => version: Text, "nodesInfo" => nodes_info: NodesInfo }

    pub struct NodesInfo { "nodeVersions" => node_versions: ShortList<NodeVersion> }

    pub struct NodeVersion { "kubeletVersion" => kubelet_version: Text }
}
