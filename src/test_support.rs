//! What the tests of several layers share. None of it is in the product.

pub mod joins;
