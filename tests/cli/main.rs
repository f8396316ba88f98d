//! End-to-end tests: each runs the real binary in a sandbox of its own.

// Clippy exempts only `#[test]` functions, and the helpers here are test code too.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic)]

mod advisors;
mod config;
mod copies;
mod displays;
mod guard;
mod hosts;
mod layers;
mod operate;
mod rating;
mod sandbox;
mod settings;
mod status;
mod takeover;
mod undo;
mod upgrade;
