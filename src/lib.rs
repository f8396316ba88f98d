//! Forestall works out what a coding agent's shell command would destroy, before it runs.
//!
//! The product is the `forestall` binary, and [`run`] is the library's only stable item.
//! The modules below are layers: each imports only those listed above it (see `docs/architecture.md`).

mod syntax;

mod fallback;

mod world;

mod effect;

mod machine;

mod programs;

mod eval;

mod store;

mod keep;

mod guard;

mod jev;

mod session;

mod helpers;

mod pipeline;

mod host;

mod cli;

#[cfg(test)]
pub(crate) mod test_support;

#[cfg(feature = "unstable")]
#[doc(hidden)]
pub mod unstable;

pub use cli::run;
