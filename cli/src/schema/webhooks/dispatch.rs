//! Sends each object to the checks for its kind.

use cluster_lifecycle_engine::model::Report;

use super::review::Review;
use super::variables::Variables;
use super::{aws, cluster, control_plane, updates, workers};
use crate::schema::objects::{CLUSTER_API, Object, Objects};

pub struct Webhooks<'o, 'a> {
    objects: &'o Objects<'a>,
    variables: Variables,
}

impl<'o, 'a> Webhooks<'o, 'a> {
    pub fn new(objects: &'o Objects<'a>) -> Self {
        Self { objects, variables: Variables::new(objects) }
    }

    pub fn report(&self, object: &Object<'a>, report: &mut Report) {
        if !object.document.group.ends_with(CLUSTER_API) {
            return;
        }
        let review = &mut Review { object, report };
        updates::check(review);
        match object.kind() {
            "Cluster" => cluster::check(review, self.objects, &self.variables),
            "MachineDeployment" => workers::check_deployment(review),
            "MachinePool" => workers::check_pool(review),
            "KubeadmControlPlane" => control_plane::check(review),
            "AWSCluster" => aws::check_cluster(review),
            "AWSManagedControlPlane" => aws::check_eks(review, "spec"),
            "AWSManagedControlPlaneTemplate" => aws::check_eks(review, "spec.template.spec"),
            "AWSManagedMachinePool" => aws::check_node_group(review),
            _ => {}
        }
    }
}
