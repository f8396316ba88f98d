//! What the tests of several layers share. None of it is in the product.

pub mod conversation;
pub mod corpus;
pub mod joins;
pub mod repository;
pub mod stand_in;
