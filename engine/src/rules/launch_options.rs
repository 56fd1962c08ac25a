//! An EC2 instance's market, reservation, placement and address options must agree.
//!
//! ## What it checks
//!
//! *Spot* means `marketType: Spot`, or `spotMarketOptions`, even as `{}`. These conflict:
//!
//! - `spotMarketOptions` and the `marketType` `CapacityBlock` or `OnDemand`. On an AWSMachinePool the second
//!   only warns, since the pool launches on demand.
//! - `capacityReservationId` and the `capacityReservationPreference` `Open` or `None`.
//! - Spot and `capacityReservationId`, or the preference `CapacityReservationsOnly`.
//!
//! The provider takes even an empty `capacityReservationId` for a reservation.
//!
//! An AWSMachinePool with `marketType: Spot` needs `spotMarketOptions`, or the provider's controller panics.
//! A pool with a `mixedInstancesPolicy` may not have those options, so it must leave `marketType` out.
//!
//! `elasticIpPool.publicIpv4Pool` must start with `ipv4pool-ec2-`.
//!
//! These need another field. On a template they only warn, since a ClusterClass patch may add it:
//!
//! - `marketType: CapacityBlock` needs `capacityReservationId`.
//! - `placementGroupPartition` needs `placementGroupName`.
//! - `elasticIpPool` needs `publicIP: true`, and both or neither of `publicIpv4Pool` and
//!   `publicIpv4PoolFallbackOrder`.
//!
//! ## Why
//!
//! The provider checks most of these only on an AWSMachine. So a template is stored, cannot be changed, and
//! every machine made from it is refused or fails to launch.
//!
//! ## Example
//!
//! ```yaml
//! apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
//! kind: AWSMachineTemplate
//! metadata: {name: web-md-0}
//! spec:
//!   template:
//!     spec:
//!       instanceType: m6i.xlarge
//!       marketType: OnDemand
//!       spotMarketOptions: {}
//! ```
//!
//! ## Fix
//!
//! ```yaml
//! apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
//! kind: AWSMachineTemplate
//! metadata: {name: web-md-0}
//! spec:
//!   template:
//!     spec:
//!       instanceType: m6i.xlarge
//!       spotMarketOptions: {}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - Cluster API Provider AWS: [`validateInstanceMarketType`, `validateCapacityReservation` and `validateNetworkElasticIPPool`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/webhooks/awsmachine_webhook.go),
//!   [`runInstance`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/pkg/cloud/services/ec2/instances.go)
//!   and [`getLaunchTemplateInstanceMarketOptionsRequest`](https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/2cf09d78/pkg/cloud/services/ec2/launchtemplate.go)

use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Report};
use crate::platforms::aws::{
    AwsMachine, AwsMachinePool, AwsMachineTemplate, HasInstance, Instance, instance_changed,
};
use crate::read::Known;

pub static RULE: Rule = Rule {
    checks: &[
        &Check::<AwsMachine>::of_state(instance_changed, |change, report| {
            check(change, Holder::Machine, report)
        }),
        &Check::<AwsMachineTemplate>::of_state(instance_changed, |change, report| {
            check(change, Holder::Template, report)
        }),
        &Check::<AwsMachinePool>::of_state(instance_changed, |change, report| {
            check(change, Holder::Pool, report)
        }),
        &Check::of_state(instance_changed, check_spot_pool),
    ],
    ..Rule::new("launch-options", Action::Deny)
};

/// The kind of object that the options are in.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Machine,
    Template,
    Pool,
}

fn check<K: HasInstance>(change: &Change<K>, holder: Holder, report: &mut Report) -> Known<()> {
    let options = Options { prefix: K::PREFIX, instance: change.object.instance(), holder };
    let market = options.check_market(report);
    report.part(market);
    // A pool's launch template has no placement or address fields.
    if holder == Holder::Pool { Ok(()) } else { options.check_placement_and_address(report) }
}

/// For a pool, the provider reads the price from `spotMarketOptions` without checking that they are there.
fn check_spot_pool(change: &Change<AwsMachinePool>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    if spec.launch_template.market_type.is("Spot")? && !spec.launch_template.spot_market_options.is_set()? {
        let remedy = if spec.mixed_instances_policy.is_set()? {
            "remove marketType, and ask for Spot instances in mixedInstancesPolicy.instancesDistribution"
        } else {
            "add spotMarketOptions: {}"
        };
        let problem = "Spot with no spotMarketOptions makes the provider's controller panic";
        report.finding(Finding::new([AwsMachinePool::PREFIX, "marketType"].concat(), problem, remedy));
    }
    Ok(())
}

struct Options<'a> {
    prefix: &'static str,
    instance: &'a Instance,
    holder: Holder,
}

impl Options<'_> {
    fn check_market(&self, report: &mut Report) -> Known<()> {
        let instance = self.instance;
        let (market, preference) = (instance.market_type.text()?, instance.reservation_preference.text()?);
        let has_reservation = instance.reservation_id.is_set()?;
        let launches_on_demand = self.holder == Holder::Pool && market == Some("OnDemand");
        if let Some(market @ ("CapacityBlock" | "OnDemand")) = market
            && instance.spot_market_options.is_set()?
        {
            report.finding(
                self.conflict("spotMarketOptions", &["marketType: ", market].concat())
                    .warn_only_if(launches_on_demand),
            );
        }
        if let Some(preference @ ("Open" | "None")) = preference.filter(|_| has_reservation) {
            report.finding(self.conflict(
                "capacityReservationId",
                &["capacityReservationPreference: ", preference].concat(),
            ));
        }
        if let Some(field) = instance.spot_field()?.filter(|_| !launches_on_demand) {
            let spot = ["the Spot market, which ", field, " asks for"].concat();
            if has_reservation {
                report
                    .finding(self.conflict("capacityReservationId", &spot).keyed("Spot with a reservation"));
            }
            if preference == Some("CapacityReservationsOnly") {
                let problem = ["CapacityReservationsOnly cannot be used with ", &spot].concat();
                report.finding(Finding::new(
                    self.path("capacityReservationPreference"),
                    problem,
                    "remove one of them",
                ));
            }
        }
        if market == Some("CapacityBlock") && !has_reservation {
            report.finding(self.omission("marketType", "CapacityBlock", "capacityReservationId"));
        }
        Ok(())
    }

    fn check_placement_and_address(&self, report: &mut Report) -> Known<()> {
        let instance = self.instance;
        if instance.placement_partition.non_zero()?.is_some() && instance.placement_group.text()?.is_none() {
            report.finding(self.omission("placementGroupPartition", "a partition", "placementGroupName"));
        }
        let Some(elastic) = instance.elastic_ip_pool.get()? else { return Ok(()) };
        if instance.public_ip.get()? != Some(&true) {
            report.finding(self.omission("elasticIpPool", "an Elastic IP pool", "publicIP: true"));
        }
        let pool = elastic.pool.text()?;
        match (pool, elastic.fallback_order.text()?) {
            (Some(_), None) => report.finding(self.omission(
                "elasticIpPool",
                "publicIpv4Pool",
                "publicIpv4PoolFallbackOrder",
            )),
            (None, Some(_)) => report.finding(self.omission(
                "elasticIpPool",
                "publicIpv4PoolFallbackOrder",
                "publicIpv4Pool",
            )),
            _ => {}
        }
        if let Some(pool) = pool.filter(|pool| !pool.starts_with("ipv4pool-ec2-")) {
            let (path, remedy) = (
                self.path("elasticIpPool.publicIpv4Pool"),
                "use the pool's ID, which starts with ipv4pool-ec2-",
            );
            report.finding(
                Finding::new(path, format!("\"{pool}\" is not the ID of a public IPv4 pool"), remedy)
                    .keyed(pool),
            );
        }
        Ok(())
    }

    fn path(&self, field: &str) -> String {
        [self.prefix, field].concat()
    }

    fn conflict(&self, field: &str, other: &str) -> Finding {
        let is_empty_reservation =
            field == "capacityReservationId" && self.instance.reservation_id.text() == Ok(None);
        let remedy = if is_empty_reservation {
            "remove capacityReservationId, since the provider takes even an empty one for a reservation"
        } else {
            "remove one of them"
        };
        Finding::new(self.path(field), [field, " cannot be used with ", other].concat(), remedy)
            .keyed((field, other))
    }

    fn omission(&self, field: &str, what: &str, needed: &str) -> Finding {
        let finding =
            Finding::new(self.path(field), [what, " needs ", needed].concat(), ["add ", needed].concat());
        finding.keyed((field, needed)).warn_only_if(self.holder == Holder::Template)
    }
}
