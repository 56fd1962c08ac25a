//! Tests of the built module that do not fit a table. They share one binary, so it is compiled once.

mod demo;
mod documentation;
mod packaging;
mod properties;
mod protocol;
mod remedies;
mod strategies;
