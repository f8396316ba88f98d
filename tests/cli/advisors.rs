//! The advisors, through the binary, with a stand-in Jev.

mod compact;
mod context;
mod lift;
mod psst;
mod route;
#[expect(dead_code, reason = "the unit tests use the rest")]
#[path = "../../src/test_support/stand_in.rs"]
pub mod stand_in;
mod talk;
mod verify;
