//! The policies of every platform.

use super::{aws, capi, hypershift, nutanix, rosa};
use crate::model::policies::Policy;

pub fn all() -> Vec<Policy> {
    let platforms = [
        hypershift::policies::all(),
        rosa::policies::all(),
        aws::policies::all(),
        nutanix::policies::all(),
        capi::policies::all(),
    ];
    platforms.concat()
}
