//! Kinds of value that recur in HostedClusters and NodePools.

use std::sync::Arc;

use crate::read::{Fault, Field, Text, Token, View, view};

view! {
    /// A reference to a Secret or a ConfigMap.
    pub struct Named { "name" => name: Text }
}

/// A field that takes a whole number or a text, such as `2`, `25%` or `8Gi`.
pub type NumberOrText = Field<Amount>;

#[derive(Clone, Debug, PartialEq)]
pub enum Amount {
    Number(i64),
    Text(String),
}

impl View for NumberOrText {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        *self = Field::Present(match token {
            Token::Number(Some(number)) => Amount::Number(number),
            Token::Text(text) => Amount::Text(text.to_owned()),
            _ => return Err("a whole number or text"),
        });
        Ok(())
    }

    fn spoil(&mut self, fault: &Arc<Fault>) {
        *self = Field::Unreadable(fault.clone());
    }
}
