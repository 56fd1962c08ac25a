//! A view whose fields are given by a table, and not by a type.

use std::sync::Arc;

use crate::read::{Fault, Known, Text, Token, View};

/// A list of tags is far shorter than this.
const MAX_CHILDREN: usize = 128;

/// The texts and numbers that lie at some dotted paths. A path may end in a list of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PickedFields {
    wanted: &'static [&'static str],
    /// Where this value lies. It is the start of one of the wanted paths, or all of it.
    path: &'static str,
    value: Text,
    children: Vec<Self>,
}

impl PickedFields {
    pub fn new(wanted: &'static [&'static str]) -> Self {
        Self { wanted, ..Self::default() }
    }

    /// The first wanted path that is set, with its values and those of the wanted paths in the same object.
    ///
    /// Paths at the top are alternatives to each other, so they are never taken together.
    pub fn first_set(&self) -> Known<Option<(&'static str, Vec<&str>)>> {
        let parent = |path: &'static str| path.rsplit_once('.').map_or(path, |(parent, _)| parent);
        let (mut first, mut values) = (None, Vec::new());
        for &path in self.wanted {
            if first.is_none_or(|first| parent(first) == parent(path)) {
                self.collect(path, &mut values)?;
                first = first.or(Some(path).filter(|_| !values.is_empty()));
            }
        }
        Ok(first.map(|path| (path, values)))
    }

    fn collect<'a>(&'a self, path: &str, values: &mut Vec<&'a str>) -> Known<()> {
        if path.starts_with(self.path) {
            values.extend(self.value.text()?.filter(|_| self.path == path));
            for child in &self.children {
                child.collect(path, values)?;
            }
        }
        Ok(())
    }

    fn child(&mut self, path: &'static str) -> Option<&mut Self> {
        let child = Self { path, ..Self::new(self.wanted) };
        (self.children.len() < MAX_CHILDREN).then(|| self.children.push_mut(child))
    }
}

impl View for PickedFields {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        match (self.wanted.contains(&self.path), token) {
            (true, Token::Number(Some(number))) => self.value.accept(Token::Text(&number.to_string())),
            (true, Token::List) | (false, Token::Object) => Ok(()),
            (true, _) => self.value.accept(token),
            (false, _) => Err("an object"),
        }
    }

    fn spoil(&mut self, fault: &Arc<Fault>) {
        self.value.spoil(fault);
    }

    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        let own = self.path;
        let (name, path) = self.wanted.iter().find_map(|wanted| {
            let below = if own.is_empty() { wanted } else { wanted.strip_prefix(own)?.strip_prefix('.')? };
            let name = below.split('.').next().filter(|name| *name == key)?;
            Some((name, wanted.strip_suffix(below.strip_prefix(name)?)?))
        })?;
        Some((name, self.child(path)?))
    }

    fn entry(&mut self) -> Option<&mut dyn View> {
        Some(&mut self.child(self.path)?.value)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::read::read_parsed;

    fn first_set(json: Value) -> Result<String, String> {
        let mut fields = PickedFields::new(&["image", "imageFamily", "filter.name", "filter.tags"]);
        read_parsed(&mut fields, &json);
        let found = fields.first_set().map_err(|why| why.reason.clone())?;
        Ok(found.map(|(path, values)| format!("{path}: {}", values.join(" "))).unwrap_or_default())
    }

    #[test]
    fn the_first_path_that_is_set_decides() {
        assert_eq!(first_set(json!({"imageFamily": "b", "image": 7})).unwrap(), "image: 7");
        assert_eq!(first_set(json!({"imageFamily": "b", "image": ""})).unwrap(), "imageFamily: b");
        let filter = json!({"filter": {"tags": ["x", "y"], "name": "a", "other": "z"}});
        assert_eq!(first_set(filter).unwrap(), "filter.name: a x y");
        assert_eq!(first_set(json!({"other": "a"})).unwrap(), "");
    }

    #[test]
    fn a_value_of_the_wrong_shape_is_not_taken_for_none() {
        assert_eq!(first_set(json!({"filter": "a"})).unwrap_err(), "filter is text, not an object");
        assert_eq!(first_set(json!({"image": [["a"]]})).unwrap_err(), "image[0] is a list, not text");
    }
}
