//! One rule, which is parsed when a value first needs it.

use std::sync::{Arc, OnceLock};

use kube_cel::cel::objects::OptionalValue;
use kube_cel::cel::{Context, ExecutionError, Value};

use super::functions::FUNCTIONS;
use super::program::Program;
use crate::schema::fields::Fields;
use crate::schema::openapi::fault::Fault;
use crate::yaml::Node;

const OLD_SELF: &str = "oldSelf";

pub struct Rule {
    node: Node,
    program: OnceLock<Option<Program>>,
}

/// The value that the rules of one field are about, and its earlier version.
pub struct Scope<'a> {
    with_self: Context<'a>,
    earlier: &'a dyn Fn() -> Option<Value>,
}

impl Scope<'_> {
    pub fn with<T>(now: Value, earlier: &dyn Fn() -> Option<Value>, evaluate: impl FnOnce(&Scope) -> T) -> T {
        FUNCTIONS.with(|functions| {
            let mut with_self = functions.new_inner_scope();
            with_self.add_variable_from_value("self", now);
            evaluate(&Scope { with_self, earlier })
        })
    }
}

impl Rule {
    pub fn new(node: &Node) -> Self {
        Self { node: node.clone(), program: OnceLock::new() }
    }

    /// A transition rule needs an earlier value, unless it says otherwise.
    pub fn is_due(&self, has_earlier: bool) -> bool {
        has_earlier || self.takes_optional() || !self.is_transition()
    }

    /// Only a transition rule is held against a value that is unchanged, but any rule may end in an error.
    pub fn fault(&self, scope: &Scope, path: &str, is_unchanged: bool) -> Option<Fault> {
        let is_excused = is_unchanged && !self.is_transition();
        let cannot_tell = |why: &str| {
            let why = format!("the checker cannot evaluate the rule \"{}\"{why}", self.title());
            (!is_excused).then(|| Fault::unknown(path, why))
        };
        let Some(program) = self.program() else { return cannot_tell("") };
        let mut context = scope.with_self.new_inner_scope();
        if self.is_transition() {
            let earlier = (scope.earlier)();
            let optional = |it: Option<_>| {
                Value::Opaque(Arc::new(it.map_or_else(OptionalValue::none, OptionalValue::of)))
            };
            context.add_variable_from_value(
                OLD_SELF,
                if self.takes_optional() { optional(earlier) } else { earlier? },
            );
        }
        match program.run(&context) {
            Ok(Value::Bool(true)) => None,
            Ok(Value::Bool(false)) => (!is_excused).then(|| self.refusal(&context, path)),
            Err(error) if program.fails_everywhere_with(&error) => {
                let lacks = match error {
                    ExecutionError::NoSuchKey(key) => format!("the field {key}"),
                    _ => "a part".to_owned(),
                };
                let problem = format!("the rule \"{}\" reads {lacks}, which is not there", self.title());
                Some(Fault::new(path, problem, "write the value as that rule asks").if_complete())
            }
            Err(ExecutionError::UndeclaredReference(name)) => cannot_tell(&format!(", which uses {name}")),
            _ => cannot_tell(""),
        }
    }

    fn refusal(&self, context: &Context, path: &str) -> Fault {
        let computed = || match Program::parse(self.node.text_at("messageExpression")?)?.run(context) {
            Ok(Value::String(message)) if !message.trim().is_empty() => Some(message.to_string()),
            _ => None,
        };
        let message = computed().or_else(|| self.node.text_at("message").map(str::to_owned));
        let problem = message.unwrap_or_else(|| format!("it breaks the rule {}", self.source()));
        let within = self.node.text_at("fieldPath").unwrap_or_default().replace("['", ".").replace("']", "");
        let remedy = match self.is_transition() {
            true => "keep the earlier value, or make a new object under another name",
            false => "change it so that this rule of the schema holds",
        };
        Fault::new(
            [path, &within].concat().trim_start_matches('.'),
            problem.trim().trim_end_matches('.'),
            remedy,
        )
        .if_complete()
    }

    fn source(&self) -> &str {
        self.node.text_at("rule").unwrap_or_default()
    }

    fn title(&self) -> &str {
        self.node.text_at("message").unwrap_or(self.source())
    }

    fn program(&self) -> Option<&Program> {
        self.program.get_or_init(|| Program::parse(self.source())).as_ref()
    }

    fn is_transition(&self) -> bool {
        self.source().contains(OLD_SELF) && self.program().is_none_or(|program| program.reads(OLD_SELF))
    }

    fn takes_optional(&self) -> bool {
        self.node.is_true("optionalOldSelf")
    }
}
