//! What a change does to ROSA's nodes, beyond what Cluster API decides.

use serde_json::Value;

use crate::model::effect::{Defaults, Json, MachineEdit, PoolChange, PoolProvider, Size, differences};

/// Its controller deletes the cluster's MachinePools itself.
pub const CONTROL_PLANE: &str = "ROSAControlPlane";

pub const POOL: PoolProvider = PoolProvider { kind: "ROSAMachinePool", range, add_causes };

const DEFAULTS: &Defaults = &[("autoRepair", "true"), ("maxSurge", "1"), ("maxUnavailable", "0")];

fn range(spec: &Value) -> Option<Size> {
    let bound = |name| spec.at("autoscaling").at(name).as_i64();
    Some(Size::between(bound("minReplicas").unwrap_or(0), bound("maxReplicas")?))
}

/// The provider reads neither the MachinePool's version nor its bootstrap data.
fn add_causes(specs @ [_, after]: [&Value; 2], _: &MachineEdit, pool: &mut PoolChange) {
    for path in differences(specs, DEFAULTS) {
        match path.split('.').next().unwrap_or_default() {
            "version" if after.text("version").is_some() => pool.rolls("spec.version"),
            "version" | "autoscaling" | "providerIDList" => {}
            // The other fields go to Red Hat's service, whose source is closed.
            field => pool.may_roll(format!("spec.{field}")),
        }
    }
}
