//! The building blocks of a view.

use std::ops::Deref;
use std::sync::Arc;

use super::fault::Problem;
use super::{Fault, Known, Token, Unverified, View, accept_object};

#[derive(Debug, Default)]
pub enum Field<T> {
    #[default]
    Absent,
    Unreadable(Arc<Fault>),
    Present(T),
}

/// If this and `eq` were derived, they would be inlined for hundreds of fields and add 50 KB to the module.
impl<T: Clone> Clone for Field<T> {
    #[inline(never)]
    fn clone(&self) -> Self {
        match self {
            Field::Absent => Field::Absent,
            Field::Unreadable(fault) => Field::Unreadable(fault.clone()),
            Field::Present(value) => Field::Present(value.clone()),
        }
    }
}

impl<T: PartialEq> PartialEq for Field<T> {
    #[inline(never)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Field::Absent, Field::Absent) => true,
            (Field::Unreadable(own), Field::Unreadable(other)) => own == other,
            (Field::Present(own), Field::Present(other)) => own == other,
            _ => false,
        }
    }
}

impl<T> Field<T> {
    pub fn get(&self) -> Known<Option<&T>> {
        match self {
            Field::Absent => Ok(None),
            Field::Unreadable(fault) => Err(Unverified::unreadable(fault)),
            Field::Present(value) => Ok(Some(value)),
        }
    }

    /// The value, for callers to which an unreadable field is as good as none.
    pub fn present(&self) -> Option<&T> {
        match self {
            Field::Present(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_set(&self) -> Known<bool> {
        Ok(self.get()?.is_some())
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Field::Absent)
    }
}

pub type Text = Field<String>;

impl Text {
    /// The text, unless it is empty: Go's controllers do not tell empty from absent.
    pub fn text(&self) -> Known<Option<&str>> {
        Ok(self.get()?.map(String::as_str).filter(|text| !text.is_empty()))
    }

    pub fn is(&self, expected: &str) -> Known<bool> {
        Ok(self.text()? == Some(expected))
    }
}

impl View for Text {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        let Token::Text(text) = token else { return Err("text") };
        *self = Field::Present(text.to_owned());
        Ok(())
    }

    #[inline(never)]
    fn spoil(&mut self, fault: &Arc<Fault>) {
        *self = Field::Unreadable(fault.clone());
    }
}

pub type Flag = Field<bool>;

impl View for Flag {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        let Token::Flag(flag) = token else { return Err("true or false") };
        *self = Field::Present(flag);
        Ok(())
    }

    #[inline(never)]
    fn spoil(&mut self, fault: &Arc<Fault>) {
        *self = Field::Unreadable(fault.clone());
    }
}

pub type Integer = Field<i64>;

impl Integer {
    /// The number, unless it is zero: Go's controllers do not tell zero from absent.
    pub fn non_zero(&self) -> Known<Option<i64>> {
        Ok(self.get()?.copied().filter(|number| *number != 0))
    }
}

impl View for Integer {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        let Token::Number(Some(number)) = token else { return Err("a whole number") };
        *self = Field::Present(number);
        Ok(())
    }

    #[inline(never)]
    fn spoil(&mut self, fault: &Arc<Fault>) {
        *self = Field::Unreadable(fault.clone());
    }
}

/// An object whose presence matters, even as `{}`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Optional<T>(Field<T>);

impl<T> Deref for Optional<T> {
    type Target = Field<T>;

    fn deref(&self) -> &Field<T> {
        &self.0
    }
}

impl<T: View + Default> View for Optional<T> {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        accept_object(token).map(|()| self.0 = Field::Present(T::default()))
    }

    fn spoil(&mut self, fault: &Arc<Fault>) {
        self.0 = Field::Unreadable(fault.clone());
    }

    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        match &mut self.0 {
            Field::Present(object) => object.member(key),
            _ => None,
        }
    }

    fn paths(path: &str, found: &mut Vec<String>) {
        T::paths(path, found);
    }
}

/// An object whose content no rule reads.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opaque;

impl View for Opaque {}

/// An object's `status`, which also knows whether a controller has written anything at all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status<T> {
    written: bool,
    fields: T,
}

impl<T> Status<T> {
    pub fn is_blank(&self) -> bool {
        !self.written
    }

    /// Counts as blank from now on, but keeps what was read.
    pub fn disregard(&mut self) {
        self.written = false;
    }

    pub fn write(&mut self) -> &mut T {
        self.written = true;
        &mut self.fields
    }
}

impl<T> Deref for Status<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.fields
    }
}

impl<T: View> View for Status<T> {
    fn spoil(&mut self, fault: &Arc<Fault>) {
        self.write().spoil(fault);
    }

    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        self.write().member(key)
    }

    fn paths(path: &str, found: &mut Vec<String>) {
        T::paths(path, found);
    }
}

/// A list, of which the first `LIMIT` entries are kept. An absent list is an empty one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List<T, const LIMIT: usize> {
    is_present: bool,
    entries: Vec<T>,
    fault: Option<Arc<Fault>>,
}

/// A list that the CRDs keep to a handful of entries. Rules may compare them in pairs.
pub type ShortList<T> = List<T, 128>;
/// A list that grows with time or with an organisation, such as a cluster's history.
pub type LongList<T> = List<T, 2_000>;

impl<T, const LIMIT: usize> FromIterator<T> for List<T, LIMIT> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        Self { is_present: true, entries: entries.into_iter().collect(), fault: None }
    }
}

impl<T, const LIMIT: usize> List<T, LIMIT> {
    /// The whole list.
    pub fn get(&self) -> Known<&[T]> {
        match &self.fault {
            Some(fault) => Err(Unverified::unreadable(fault)),
            None => Ok(&self.entries),
        }
    }

    /// The whole list, for callers to which an empty one is not the same as none.
    pub fn if_present(&self) -> Known<Option<&[T]>> {
        Ok(Some(self.get()?).filter(|_| self.is_present))
    }

    /// As much of the list as could be read.
    pub fn readable(&self) -> &[T] {
        &self.entries
    }

    /// The first entry that matches, with its index. Only a miss needs the whole list to be readable.
    pub fn find(&self, matches: impl Fn(&T) -> Known<bool>) -> Known<Option<(usize, &T)>> {
        let mut doubt = None;
        for (index, entry) in self.entries.iter().enumerate() {
            match matches(entry) {
                Ok(true) => return Ok(Some((index, entry))),
                Ok(false) => {}
                Err(unverified) => doubt = doubt.or(Some(unverified)),
            }
        }
        self.get()?;
        doubt.map_or(Ok(None), Err)
    }
}

impl<T: View + Default, const LIMIT: usize> View for List<T, LIMIT> {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        match token {
            Token::List => self.is_present = true,
            _ => return Err("a list"),
        }
        Ok(())
    }

    fn spoil(&mut self, fault: &Arc<Fault>) {
        self.fault = Some(fault.clone());
    }

    fn entry(&mut self) -> Option<&mut dyn View> {
        (self.entries.len() < LIMIT).then(|| self.entries.push_mut(T::default()) as &mut dyn View)
    }

    fn paths(path: &str, found: &mut Vec<String>) {
        T::paths(path, found);
    }
}

/// A map with keys of the user's choosing, such as annotations or node labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextMap {
    entries: Vec<(Box<str>, Text)>,
    /// What any other key holds: nothing, unless not all could be read.
    missing: Text,
}

impl TextMap {
    const LIMIT: usize = 10_000;

    pub fn get(&self, key: &str) -> &Text {
        let entry = self.entries.iter().find(|(name, _)| **name == *key);
        entry.map_or(&self.missing, |(_, value)| value)
    }

    /// Whether the key is there for certain, with a value of any type.
    pub fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|(name, value)| **name == *key && !value.is_absent())
    }

    /// As many of the entries as could be read.
    pub fn readable(&self) -> impl Iterator<Item = (&str, &Text)> {
        self.entries.iter().map(|(key, value)| (&**key, value)).filter(|(_, value)| !value.is_absent())
    }

    /// Why some entries could not be read, if so.
    pub fn is_whole(&self) -> Known<()> {
        self.missing.get().map(|_| ())
    }
}

impl View for TextMap {
    fn spoil(&mut self, fault: &Arc<Fault>) {
        self.missing.spoil(fault);
    }

    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        // A copy of the whole object, which is costly to unescape.
        if key == "kubectl.kubernetes.io/last-applied-configuration" {
            return None;
        }
        if self.entries.len() >= Self::LIMIT {
            if self.missing.is_absent() {
                let path = "a map of annotations or labels".to_owned();
                let problem = Problem::TooLong { limit: Self::LIMIT };
                self.spoil(&Arc::new(Fault { path, problem, fingerprint: None }));
            }
            return None;
        }
        let (key, value) = self.entries.push_mut((key.into(), Text::Absent));
        Some((key, value))
    }
}

/// The view of an object reads the same in a box.
impl<T: View> View for Box<T> {
    fn spoil(&mut self, fault: &Arc<Fault>) {
        T::spoil(self, fault);
    }

    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        T::member(self, key)
    }

    fn paths(path: &str, found: &mut Vec<String>) {
        T::paths(path, found);
    }
}
