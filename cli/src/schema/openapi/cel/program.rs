//! One CEL expression, parsed by the library and rewritten so that it means what it means to the API server.

use kube_cel::cel::common::ast::{CallExpr, EntryExpr, Expr, LiteralValue, SelectExpr, operators};
use kube_cel::cel::parser::{Expression, Parser};
use kube_cel::cel::{Context, ExecutionError, ResolveResult};

use super::functions::{TAKE_STEP, renew_steps};

/// The library recurses, so these keep a CRD from overflowing the stack.
const LONGEST: usize = 8_192;
const DEEPEST: u16 = 48;

pub struct Program {
    expression: Expression,
    has_loop: bool,
}

impl Program {
    /// None if the library cannot evaluate it.
    pub fn parse(source: &str) -> Option<Self> {
        let parser = Parser::new().enable_optional_syntax(true).max_recursion_depth(DEEPEST);
        let mut expression = parser.parse(Some(source).filter(|source| source.len() <= LONGEST)?).ok()?;
        let mut has_loop = false;
        rewrite(&mut expression, DEEPEST, &mut has_loop)?;
        Some(Self { expression, has_loop })
    }

    pub fn run(&self, context: &Context) -> ResolveResult {
        renew_steps();
        context.resolve(&self.expression)
    }

    pub fn reads(&self, variable: &str) -> bool {
        self.expression.references().has_variable(variable)
    }

    /// Whether the API server is sure to meet this error too. In a loop it would go on to the next entry,
    /// which may decide the result, but the library stops.
    pub fn fails_everywhere_with(&self, error: &ExecutionError) -> bool {
        !self.has_loop && matches!(error, ExecutionError::NoSuchKey(_) | ExecutionError::IndexOutOfBounds(_))
    }
}

/// The library's `a.b` is false where `a` is no map, and its `a.?b` fails where `b` is absent. Its `a["b"]`
/// and `a[?"b"]` are right, and copy nothing, so they take their place.
fn rewrite(Expression { expr, .. }: &mut Expression, depth: u16, has_loop: &mut bool) -> Option<()> {
    let depth = depth.checked_sub(1)?;
    let mut descend = |child: &mut Expression| rewrite(child, depth, has_loop);
    match expr {
        Expr::Select(SelectExpr { operand, field, test }) => {
            descend(operand)?;
            let (operand, key) = (std::mem::take(&mut **operand), key_of(field));
            *expr = if *test {
                call(operators::IN, [key, operand])
            } else {
                call(operators::INDEX, [operand, key])
            };
        }
        Expr::Call(CallExpr { func_name, target, args }) => {
            target.as_deref_mut().into_iter().chain(&mut *args).try_for_each(descend)?;
            if let (operators::OPT_SELECT, [_, field]) = (func_name.as_str(), &mut args[..]) {
                let Expr::Literal(LiteralValue::String(name)) = &field.expr else { return None };
                (*field, *func_name) = (key_of(name.inner()), operators::OPT_INDEX.to_owned());
            }
            // Called as functions, these hide which field their argument lacks. Called as methods, they do not.
            if target.is_none() && args.len() == 1 && ["size", "int", "string"].contains(&func_name.as_str())
            {
                *target = args.pop().map(Box::new);
            }
        }
        Expr::Comprehension(each) => {
            let parts = [&mut each.iter_range, &mut each.accu_init, &mut each.loop_step, &mut each.result];
            parts.into_iter().try_for_each(descend)?;
            each.loop_cond =
                Expression { id: 0, expr: call(TAKE_STEP, [std::mem::take(&mut each.loop_cond)]) };
            *has_loop = true;
        }
        Expr::List(list) => list.elements.iter_mut().try_for_each(descend)?,
        Expr::Map(map) => {
            for entry in &mut map.entries {
                let EntryExpr::MapEntry(entry) = &mut entry.expr else { return None };
                [&mut entry.key, &mut entry.value].into_iter().try_for_each(&mut descend)?;
            }
        }
        Expr::Ident(_) | Expr::Literal(_) => {}
        Expr::Struct(_) | Expr::Unspecified => return None,
    }
    Some(())
}

fn call<const N: usize>(function: &str, arguments: [Expression; N]) -> Expr {
    Expr::Call(CallExpr { func_name: function.to_owned(), target: None, args: arguments.into() })
}

/// Undoes the escapes with which a rule names a field such as `namespace` or `max-surge`.
fn key_of(field: &str) -> Expression {
    let unescaped = field.split("__").enumerate().map(|(index, part)| match (index % 2, part) {
        (1, "underscores") => "__",
        (1, "dot") => ".",
        (1, "dash") => "-",
        (1, "slash") => "/",
        _ => part,
    });
    let key = unescaped.collect::<String>();
    Expression { id: 0, expr: Expr::Literal(LiteralValue::String(key.as_str().into())) }
}
