//! Why a field cannot be read, and how much work a request's faults may cost.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::sync::Arc;

#[derive(Debug)]
pub struct Fault {
    pub(super) path: String,
    pub(super) problem: Problem,
    /// A hash of the value, unless the allowance ran out.
    pub(super) fingerprint: Option<u64>,
}

#[derive(Debug)]
pub(super) enum Problem {
    WrongType { found: &'static str, expected: &'static str },
    TooLong { limit: usize },
    Flood,
}

impl Fault {
    pub fn path(&self) -> &str {
        &self.path
    }
}

/// Faults are equal unless their values are known to differ, so that an update which leaves a bad
/// field alone is never judged on it.
impl PartialEq for Fault {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint.zip(other.fingerprint).is_none_or(|(own, other)| own == other)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let path = &self.path;
        match self.problem {
            Problem::WrongType { found, expected } => write!(f, "{path} is {found}, not {expected}"),
            Problem::TooLong { limit } => write!(f, "{path} is past the limit of {limit} entries"),
            Problem::Flood => write!(
                f,
                "the request is past the limit of {} unreadable fields, or {} numbers and lists in them",
                Allowance::VALUES / Allowance::COST_OF_A_FAULT,
                Allowance::VALUES
            ),
        }
    }
}

/// Describing a fault costs far more than passing over a value, and 2 MiB can hold a million.
pub(super) struct Allowance {
    left: Cell<u32>,
    flood: OnceCell<Arc<Fault>>,
}

impl Allowance {
    const VALUES: u32 = 20_000;
    const COST_OF_A_FAULT: u32 = 20;

    pub fn new() -> Self {
        Self { left: Cell::new(Self::VALUES), flood: OnceCell::new() }
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() == 0
    }

    /// For a number or a list. Other values take up enough bytes to bound their own cost.
    pub fn take_value(&self) {
        self.take(1);
    }

    pub fn take_fault(&self) -> bool {
        self.take(Self::COST_OF_A_FAULT)
    }

    /// The one fault that stands for all that come after the allowance is spent.
    pub fn flood(&self) -> &Arc<Fault> {
        self.flood.get_or_init(|| {
            Arc::new(Fault { path: String::new(), problem: Problem::Flood, fingerprint: None })
        })
    }

    fn take(&self, cost: u32) -> bool {
        self.left.set(self.left.get().saturating_sub(cost));
        !self.is_spent()
    }
}
